import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { API_VERSION } from "@/lib/documents/kinds/envelope";
import { MASK } from "@/lib/masking/mask";
import { decide } from "@/lib/policy/decide";
import { evaluate } from "@/lib/policy/evaluate";
import type { Rule } from "@/lib/policy/policy-set";
import type { Decision } from "@/lib/policy/types";
import { EFFECTS, type Effect, ruleLabel } from "@/lib/protocol/audit-entry";
import { type Call, describeCall, effectOf, gapOf } from "@/lib/replay/call";
import { atGateway } from "@/lib/replay/gateway";
import { EFFECT_WORDS } from "@/lib/replay/words";
import { narrowRules } from "./narrow-rules";
import { propose } from "./proposal";
import { type Published, readPublished } from "./published";
import { callSourceSchema, recordedCall } from "./recorded-call";
import { addRule, freshId, toYaml } from "./rule-writer";
import { type Content, contentSchema } from "./schemas";

export const suggestionInput = callSourceSchema.extend({
  effect: z.enum(EFFECTS).optional().describe("By default a held call is allowed, and any other is held."),
});

export const suggestionSchema = z.object({
  content: contentSchema,
  note: z.string(),
  user: z.string(),
  call: z.string(),
  /** What live policy makes of the call, and what the rule is meant to. */
  now: z.enum(EFFECTS),
  effect: z.enum(EFFECTS),
  caveats: z.array(z.string()),
});

const VERBS: Record<Effect, string> = { allow: "Allow", hold: "Hold", deny: "Deny" };

/** Each user's narrow rules gather in one set that matches that user alone. */
function setOf({ config }: Published, user: string): { name: string; ruleIds: string[] } {
  const sets = config.documents.PolicySet;
  const stem = freshId(`for ${user}`, []);
  const own = [...sets.values()].find(
    ({ metadata, spec }) =>
      metadata.name.startsWith(stem) &&
      isDeepStrictEqual(spec.match, { users: [user] }) &&
      spec.enforcement !== "observe",
  );
  return {
    name: own?.metadata.name ?? freshId(stem, [...sets.keys()]),
    ruleIds: own?.spec.rules?.map(({ id }) => id) ?? [],
  };
}

function withRules({ documents }: Published, name: string, user: string, rules: Rule[]): Content {
  const key = `PolicySet/${name}`;
  const live = documents.get(key);
  const metadata = { name, description: `Rules for ${user} alone.` };
  const text = live
    ? rules.reduce((source, rule) => addRule(source, name, rule), live.source)
    : toYaml({
        apiVersion: API_VERSION,
        kind: "PolicySet",
        metadata,
        spec: { match: { users: [user] }, rules },
      });
  return { text, removals: [], bases: { [key]: live?.version ?? 0 } };
}

function caveatsOf({ event }: Call, effect: Effect, outcome: Decision, patternCount: number): string[] {
  const by = outcome.rule ? `the rule ${ruleLabel(outcome.rule)}` : "the default";
  return [
    effectOf(outcome) !== effect &&
      `With this rule the call would be ${EFFECT_WORDS[effectOf(outcome)]}, because of ${by}. Change that instead.`,
    event.tool === "mcp.call" &&
      "The audit does not keep a tool's arguments, so the rule covers any. Narrow it with a when condition.",
    JSON.stringify(event).includes(MASK) &&
      `Part of the call was masked as a secret. Put a pattern in place of ${MASK}.`,
    effect !== "allow" &&
      patternCount > 1 &&
      "The line runs several commands, and the rule names each. Delete the harmless ones.",
  ].filter((caveat) => caveat !== false);
}

/** "Make a rule from this": the content of a draft that changes one call for one user. Nothing is saved. */
export async function suggestRule(
  core: Core,
  input: z.output<typeof suggestionInput>,
): Promise<z.output<typeof suggestionSchema>> {
  const call = await recordedCall(core, input);
  const { subject } = call;
  if (gapOf(call.event) === "input") {
    throw new Refusal(
      "CONFLICT",
      "The audit kept only this call's tool, as privacy.arguments is onMachine. Write the rule in a policy.",
    );
  }
  const published = await readPublished(core);
  const event = call.gateway ? atGateway(published.config, subject, call.event) : call.event;
  if (!event) {
    throw new Refusal(
      "CONFLICT",
      "No access row reaches this tool, and no rule can stand in for one. Add the tool to one of the user's roles.",
    );
  }

  const evaluation = evaluate(published.config.policy, subject, event, {});
  const now = effectOf(evaluation.decision);
  const effect = input.effect && input.effect !== now ? input.effect : now === "hold" ? "allow" : "hold";
  const { name, ruleIds } = setOf(published, subject.user);
  const rules = narrowRules(evaluation, event, effect, ruleIds);
  if (rules.length === 0) {
    const { rule } = evaluation.decision;
    throw new Refusal(
      "CONFLICT",
      `No narrow rule can change this call. ${rule ? `Edit the rule ${ruleLabel(rule)}` : "Write a rule in a policy"} instead.`,
    );
  }
  const content = withRules(published, name, subject.user, rules);
  const outcome = decide((await propose(published, content)).policy, subject, event);
  const patterns = rules.flatMap(({ command }) => command?.denyPatterns ?? command?.allowPatterns ?? []);
  const words = describeCall(event);
  return {
    content,
    note: `${VERBS[effect]} ${words.split("\n", 1).join().slice(0, 60).replaceAll("\0", "")} for ${subject.user}`,
    user: subject.user,
    call: words,
    now,
    effect,
    caveats: caveatsOf(call, effect, outcome, patterns.length),
  };
}
