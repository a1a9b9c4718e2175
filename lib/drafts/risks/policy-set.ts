import { isDeepStrictEqual } from "node:util";
import { gateOf } from "@/lib/policy/gate";
import { sideOf } from "@/lib/policy/match";
import type { PolicySet, Rule } from "@/lib/policy/policy-set";
import { looksAtCommands } from "@/lib/policy/rule";
import type { Gate } from "@/lib/policy/types";
import type { Proposal } from "../proposal";
import { describeMatch, describeRule, listOf } from "../words";
import { coversGrant, grants, lostRestrictions, outlasts, restricts } from "./rule";
import { coversEvents, coversSubjects } from "./scope";

type Spec = PolicySet["spec"];

/** A set in observe mode does as much as no set at all. */
const enforced = (set?: PolicySet): Spec => (set && set.spec.enforcement !== "observe" ? set.spec : {});

const substanceOf = ({ id: _id, description: _about, reason: _reason, ...rest }: Rule): string =>
  JSON.stringify(rest);

/** Finds a rule's other version: one that does the same under any id, or else the one with its id. */
function counterpartsIn({ rules = [] }: Spec): (rule: Rule) => Rule | undefined {
  const bySubstance = new Map(rules.map((rule) => [substanceOf(rule), rule]));
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  return (rule) => bySubstance.get(substanceOf(rule)) ?? byId.get(rule.id);
}

function liftedRestrictions(before: Spec, after: Spec, verb: string): string[] {
  const successorOf = counterpartsIn(after);
  const restricting = (before.rules ?? []).filter(restricts);
  const risks = restricting.flatMap((rule) => {
    const successor = successorOf(rule);
    if (!successor) return [`${verb} the rule ${rule.id}: ${describeRule(rule)}`];
    const losses = lostRestrictions(rule, successor);
    return losses.length > 0 ? [`The rule ${rule.id} ${listOf(losses, "and")}.`] : [];
  });
  const survives =
    restricting.some(successorOf) || (before.cedar && after.cedar) || (before.capture && after.capture);
  if (survives && !coversSubjects(after.match, before.match)) {
    risks.push(
      `Its restrictions bound ${describeMatch(before.match)}, and will bind only ${describeMatch(after.match)}.`,
    );
  }
  return risks;
}

function mayGrantMcp(rule: Rule): boolean {
  const shellOnly = sideOf(rule, "allow").some(({ name }) => name === "command" || name === "interpreters");
  return !shellOnly && (rule.tools?.includes("mcp.call") ?? true);
}

function newGrants(before: Spec, after: Spec, { policy }: Proposal): string[] {
  const predecessorOf = counterpartsIn(before);
  const sameSubjects = coversSubjects(before.match, after.match);
  return (after.rules ?? []).filter(grants).flatMap((rule) => {
    const predecessor = predecessorOf(rule);
    if (predecessor && sameSubjects && coversGrant(predecessor, rule)) return [];
    const words = `for ${describeMatch(after.match)}: ${describeRule(rule)}`;
    if (!rule.mode) return [`The rule ${rule.id} widens access ${words}`];
    // A gate only tightens where the call would run anyway.
    if (policy.bundle.localDefault !== "deny" && !mayGrantMcp(rule)) return [];
    return [`The rule ${rule.id} also opens a way for calls that the default denies, ${words}`];
  });
}

/** A line that cannot be parsed is denied only while some rule looks at commands. */
function unreadCommands(before: Spec, proposal: Proposal): string[] {
  const readers = [...proposal.documents.PolicySet.values()]
    .map(enforced)
    .filter(({ match }) => coversSubjects(match, before.match))
    .flatMap(({ rules = [] }) => rules.filter(looksAtCommands));
  const last = before.rules?.find(
    (rule) =>
      looksAtCommands(rule) && !restricts(rule) && !readers.some((reader) => coversEvents(reader, rule)),
  );
  return last
    ? [`Without the rule ${last.id}, a shell line that cannot be parsed may no longer be denied.`]
    : [];
}

const gatesOf = (name: string, { rules = [] }: Spec): Gate[] =>
  rules.flatMap((rule) => gateOf(name, rule) ?? []);

/** Where several gates fire, the first one's clocks count. So a new or moved gate can ease the others. */
function outrankedClocks(name: string, before: Spec, after: Spec, { published }: Proposal): string[] {
  const [was, is] = [gatesOf(name, before), gatesOf(name, after)];
  const rank = ({ priority = 0 }: Spec, gates: Gate[]): unknown => [
    priority,
    gates.map(({ ruleId }) => ruleId),
  ];
  if (isDeepStrictEqual(rank(before, was), rank(after, is))) return [];

  const live = [...published.config.documents.PolicySet.values()].flatMap((set) =>
    gatesOf(set.metadata.name, enforced(set)),
  );
  const known = new Set(was.map(({ ruleId }) => ruleId));
  const keptOrder = is.filter(({ ruleId }) => known.has(ruleId));
  const moved = !isDeepStrictEqual(
    rank(
      before,
      was.filter((gate) => keptOrder.some(({ ruleId }) => ruleId === gate.ruleId)),
    ),
    rank(after, keptOrder),
  );
  for (const gate of moved ? live : is.filter(({ ruleId }) => !known.has(ruleId))) {
    const other = live.find((other) => outlasts(gate, other));
    if (other) {
      return [
        `Where both fire, the longer-lived approvals of ${gate.setName}/${gate.ruleId} may replace those of ${other.setName}/${other.ruleId}.`,
      ];
    }
  }
  return [];
}

function cedarRisks(before: Spec, after: Spec): string[] {
  const [was, is] = [before.cedar ?? "", after.cedar ?? ""];
  const unproven = coversSubjects(before.match, after.match) ? is.slice(was.length) : is;
  // Added text that follows a whole policy and never says permit can only forbid.
  if (is.startsWith(was) && !unproven.includes("permit")) return [];
  if (!is) return ["Its Cedar policies no longer apply."];
  return ["Its Cedar policies change or reach more people, and it cannot be shown that they only tighten."];
}

function captureRisks(before: Spec, after: Spec): string[] {
  const [was, is] = [before, after].map(({ capture }) =>
    capture?.conversations ? (capture.mode ?? "redact") : undefined,
  );
  if (was && !is)
    return [`Conversations of ${describeMatch(before.match)} are no longer recorded by this set.`];
  const asBefore = was === "verbatim" && coversSubjects(before.match, after.match);
  return is === "verbatim" && !asBefore
    ? ["Conversations are recorded word for word, secrets included."]
    : [];
}

export function policySetRisks(
  beforeSet: PolicySet | undefined,
  afterSet: PolicySet | undefined,
  proposal: Proposal,
): string[] {
  const [before, after] = [enforced(beforeSet), enforced(afterSet)];
  return [
    ...liftedRestrictions(
      before,
      after,
      afterSet?.spec.enforcement === "observe" ? "Stops enforcing" : "Removes",
    ),
    ...newGrants(before, after, proposal),
    ...unreadCommands(before, proposal),
    ...outrankedClocks(afterSet?.metadata.name ?? "", before, after, proposal),
    ...cedarRisks(before, after),
    ...captureRisks(before, after),
  ];
}
