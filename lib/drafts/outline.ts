import { z } from "zod";
import { compileCedar } from "@/lib/policy/cedar/compile";
import { gateOf } from "@/lib/policy/gate";
import type { PolicySet } from "@/lib/policy/policy-set";
import { EFFECTS, type Effect } from "@/lib/protocol/audit-entry";
import { grants } from "./risks/rule";
import { describeMatch, describeRule } from "./words";

export const outlineSchema = z.object({
  name: z.string(),
  audience: z.string(),
  observes: z.boolean(),
  records: z.boolean(),
  rules: z.array(z.object({ id: z.string(), effect: z.enum(EFFECTS), words: z.string() })),
});
export type Outline = z.output<typeof outlineSchema>;

const CEDAR_WORDS = {
  deny: "Denies the calls that this Cedar policy forbids.",
  hold: "Holds the calls that only this Cedar policy permits, until a person approves.",
  allow: "Allows the calls that this Cedar policy permits.",
};

/** A set in plain words. */
export function outlineOf({ metadata: { name }, spec }: PolicySet): Outline {
  const rules = (spec.rules ?? []).map((rule): Outline["rules"][number] => ({
    id: rule.id,
    effect: gateOf(name, rule) ? "hold" : grants(rule) || rule.mode ? "allow" : "deny",
    words: describeRule(rule),
  }));
  for (const { id, effect, gate } of spec.cedar === undefined
    ? []
    : compileCedar(name, spec.cedar).policies) {
    const outcome = effect === "forbid" ? "deny" : gate ? "hold" : "allow";
    rules.push({ id, effect: outcome, words: CEDAR_WORDS[outcome] });
  }
  return {
    name,
    audience: describeMatch(spec.match),
    observes: spec.enforcement === "observe",
    records: spec.capture?.conversations ?? false,
    rules,
  };
}

/** The same, with only a count of the rules of each effect. */
export function briefOf(set: PolicySet): Omit<Outline, "rules"> & { rules: Record<Effect, number> } {
  const outline = outlineOf(set);
  const rules = { deny: 0, hold: 0, allow: 0 };
  for (const { effect } of outline.rules) rules[effect]++;
  return { ...outline, rules };
}
