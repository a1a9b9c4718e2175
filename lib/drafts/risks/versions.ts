import type { PolicySet, Rule } from "@/lib/policy/policy-set";

export type Spec = PolicySet["spec"];

/** A set in observe mode does as much as no set at all. */
export const enforced = (set?: PolicySet): Spec =>
  set && set.spec.enforcement !== "observe" ? set.spec : {};

/** Each analysis asks for every rule's again. */
const substances = new WeakMap<Rule, string>();

function substanceOf(rule: Rule): string {
  const substance =
    substances.get(rule) ??
    JSON.stringify({ ...rule, id: undefined, description: undefined, reason: undefined });
  substances.set(rule, substance);
  return substance;
}

export const doTheSame = (a: Rule, b: Rule): boolean => substanceOf(a) === substanceOf(b);

/** Finds a rule's other version: one that does the same under any id, or else the one with its id. */
export function counterpartsIn({ rules = [] }: Spec): (rule: Rule) => Rule | undefined {
  const bySubstance = new Map(rules.map((rule) => [substanceOf(rule), rule]));
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  return (rule) => {
    const [namesake, substance] = [byId.get(rule.id), substanceOf(rule)];
    return namesake && substanceOf(namesake) === substance
      ? namesake
      : (bySubstance.get(substance) ?? namesake);
  };
}
