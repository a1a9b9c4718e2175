import { messageOf } from "@/lib/base/errors";
import { FIELDS, type PatternList, sideOf } from "../match";
import { compilePattern } from "../match/pattern";
import type { Rule } from "../policy-set";
import { error, type Remark } from "./remark";

export const hasPatterns = (lists: readonly PatternList[]): boolean =>
  lists.some(({ patterns }) => patterns.length > 0);

function* checkPattern(
  pattern: string,
  compile: (pattern: string) => unknown,
  ...path: PropertyKey[]
): Generator<Remark> {
  try {
    compile(pattern);
  } catch (cause) {
    yield error(
      `bad pattern ${JSON.stringify(pattern.slice(0, 80))}: ${messageOf(cause).slice(0, 200)}`,
      ...path,
    );
  }
}

function* lintPatterns(rule: Rule): Generator<Remark> {
  for (const { name, key, patterns } of [...sideOf(rule, "deny"), ...sideOf(rule, "allow")]) {
    for (const [at, pattern] of patterns.entries())
      yield* checkPattern(pattern, FIELDS[name].compile, name, key, at);
  }
  for (const [at, app] of rule.apps?.entries() ?? []) yield* checkPattern(app, compilePattern, "apps", at);
  for (const [at, condition] of rule.when?.entries() ?? []) {
    if (Object.keys(condition).length === 1) {
      yield error("a condition needs equals, in, matches, gt, gte, lt, lte or exists", "when", at);
    }
    if (condition.matches) yield* checkPattern(condition.matches, compilePattern, "when", at, "matches");
  }
}

function* lintEffect(rule: Rule): Generator<Remark> {
  const { effect, mode } = rule;
  const [denyLists, allowLists] = [sideOf(rule, "deny"), sideOf(rule, "allow")];
  const [denies, allows] = [hasPatterns(denyLists), hasPatterns(allowLists)];
  // Read as no matcher at all, an empty one would make the rule decide every call.
  for (const name of Object.keys(FIELDS) as (keyof typeof FIELDS)[]) {
    if (rule[name] && Object.keys(rule[name]).length === 0)
      yield error(`${name} is empty; add patterns or remove it`, name);
  }
  if (denyLists.length + allowLists.length === 0 && !effect && (!rule.require || mode)) {
    yield error("a rule without patterns needs effect: allow or effect: deny");
  }
  if (effect === "allow" && denies && !allows) {
    yield error(
      "effect: allow contradicts the deny patterns; write effect: deny, or move them to the allow side",
      "effect",
    );
  } else if (effect === "deny" && allows && !denies) {
    yield error(
      "effect: deny contradicts the allow patterns; write effect: allow, or move them to the deny side",
      "effect",
    );
  } else if (mode && !allows && (denies || effect === "deny")) {
    yield error(
      `mode: ${mode} gates an allow, but this rule only denies; use allow patterns or effect: allow`,
      "mode",
    );
  }
  if (rule.waives && (mode || (!allows && effect !== "allow"))) {
    yield error("only a rule that allows without a mode can waive another rule's approval", "waives");
  }
}

/** What makes a rule meaningless. */
export function* lintRule(rule: Rule): Generator<Remark> {
  yield* lintPatterns(rule);
  yield* lintEffect(rule);
}
