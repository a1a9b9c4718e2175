import { compareDecimals } from "@/lib/base/decimal";
import { ExactNumber, isObject } from "@/lib/base/json";
import type { Condition } from "../policy-set";
import { compilePattern } from "./pattern";

/** `unsure` is a missing value or one of the wrong type. It never escapes a restriction and never earns an allow. */
export type Truth = "holds" | "fails" | "unsure";

type Test = (value: unknown) => Truth;
type Expected = NonNullable<Condition["in"]>[number];

const truth = (holds: boolean): Truth => (holds ? "holds" : "fails");

function combine(truths: readonly Truth[], decisive: Truth, otherwise: Truth): Truth {
  if (truths.includes(decisive)) return decisive;
  return truths.includes("unsure") ? "unsure" : otherwise;
}

/** Some servers read keys in any letter case, so another spelling of a key leaves its value in doubt. */
const IN_DOUBT = Symbol("in doubt");

function valueAt(args: unknown, path: readonly string[]): unknown {
  let value = args;
  for (const key of path) {
    if (Array.isArray(value)) value = /^\d+$/.test(key) ? value[Number(key)] : undefined;
    else if (!isObject(value)) return undefined;
    else if (Object.keys(value).some((other) => isOtherSpelling(other, key))) return IN_DOUBT;
    else value = Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return value;
}

const isOtherSpelling = (a: string, b: string): boolean =>
  a.length === b.length && a !== b && a.toUpperCase().toLowerCase() === b.toLowerCase();

function comparison(bound: number | { exact: string }, accepts: (order: number) => boolean): Test {
  const boundText = typeof bound === "number" ? String(bound) : bound.exact;
  return (value) => {
    if (typeof value !== "number" && !(value instanceof ExactNumber)) return "unsure";
    const order = compareDecimals(typeof value === "number" ? String(value) : value.text, boundText);
    return Number.isNaN(order) ? "unsure" : truth(accepts(order));
  };
}

function equality(expected: Expected): Test {
  if (expected === null) return (value) => (value === undefined ? "unsure" : truth(value === null));
  if (typeof expected === "number" || typeof expected === "object") {
    return comparison(expected, (order) => order === 0);
  }
  return (value) => (typeof value === typeof expected ? truth(value === expected) : "unsure");
}

function membership(options: readonly Expected[]): Test {
  const tests = options.map(equality);
  return (value) => {
    const truths = tests.map((test) => test(value));
    // The type is wrong only if no option has it.
    return truths.includes("holds") ? "holds" : combine(truths, "fails", "fails");
  };
}

function testsOf({ equals, in: options, matches, gt, gte, lt, lte, exists }: Condition): Test[] {
  const tests: Test[] = [];
  if (equals !== undefined) tests.push(equality(equals));
  if (options !== undefined) tests.push(membership(options));
  if (gt !== undefined) tests.push(comparison(gt, (order) => order > 0));
  if (gte !== undefined) tests.push(comparison(gte, (order) => order >= 0));
  if (lt !== undefined) tests.push(comparison(lt, (order) => order < 0));
  if (lte !== undefined) tests.push(comparison(lte, (order) => order <= 0));
  if (exists !== undefined) tests.push((value) => truth((value !== undefined) === exists));
  if (matches !== undefined) {
    const matcher = compilePattern(matches);
    tests.push((value) => (typeof value === "string" ? truth(matcher(value)) : "unsure"));
  }
  return tests;
}

export function compileConditions(conditions: readonly Condition[]): (args: unknown) => Truth {
  const tests = conditions.flatMap((condition) => {
    const path = condition.arg.split(".");
    return testsOf(condition).map((test) => (args: unknown) => {
      const value = valueAt(args, path);
      return value === IN_DOUBT ? "unsure" : test(value);
    });
  });
  return (args) =>
    combine(
      tests.map((test) => test(args)),
      "fails",
      "holds",
    );
}
