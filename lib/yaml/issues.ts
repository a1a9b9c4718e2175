import type { core } from "zod";
import { ExactNumber } from "@/lib/base/json";
import { suggest } from "./nearest";
import { MOST_PROBLEMS } from "./problem";

export interface Finding {
  path: PropertyKey[];
  at: "key" | "value";
  message: string;
}

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  object: "a mapping",
  record: "a mapping",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

function shown(value: unknown): string {
  if (value === null) return "nothing";
  if (value instanceof ExactNumber) return `${value.text}, which has too many digits`;
  if (typeof value === "object") return Array.isArray(value) ? "a list" : "a mapping";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
}

function unknownValue(input: unknown, options: readonly unknown[]): string {
  const names = options.map(String);
  if (input === undefined) return `is required; use one of: ${names.join(", ")}`;
  return `cannot be ${shown(input)}; ${suggest(String(input), names)}`;
}

/** Words for the issues that a schema does not word itself. */
export function describeIssue(issue: core.$ZodRawIssue): string | undefined {
  const { input } = issue;
  if (issue.code === "invalid_value") return unknownValue(input, issue.values);
  if (issue.code === "invalid_type") {
    if (input === undefined) return "is required";
    const quote = issue.expected === "string" && typeof input !== "object" ? "; put it in quotes" : "";
    return `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}, found ${shown(input)}${quote}`;
  }
  if (issue.code === "invalid_union" && issue.discriminator && Array.isArray(issue.options)) {
    return unknownValue(Reflect.get(Object(input), issue.discriminator), issue.options);
  }
  if (issue.code === "unrecognized_keys") {
    // One line a key, which `findingsOf` takes apart again.
    const known = Object.keys((issue.inst as core.$ZodObject)._zod.def.shape ?? {});
    return issue.keys
      .slice(0, MOST_PROBLEMS)
      .map((key) => `unknown key ${shown(key)}; ${suggest(key, known)}`)
      .join("\n");
  }
  return undefined;
}

function named(path: readonly PropertyKey[], message: string): string {
  const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return name === "" ? message : `${name.replace(/^\./, "")}: ${message}`;
}

const isWrongShape = (issues: readonly core.$ZodIssue[]): boolean =>
  issues.some(({ code, path }) => code === "invalid_type" && path.length === 0);

export function findingsOf(issue: core.$ZodIssue, parent: PropertyKey[] = []): Finding[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    const lines = issue.message.split("\n");
    return issue.keys.slice(0, MOST_PROBLEMS).map((key, index) => ({
      path: [...path, key],
      at: "key",
      message: named(path, lines[index] ?? issue.message),
    }));
  }
  if (issue.code === "invalid_union") {
    // The alternative that came closest says more than "no alternative fits".
    const [closest] = issue.errors.filter((it) => !isWrongShape(it)).sort((a, b) => a.length - b.length);
    if (closest) return closest.flatMap((inner) => findingsOf(inner, path));
  }
  return [{ path, at: "value", message: named(path, issue.message) }];
}
