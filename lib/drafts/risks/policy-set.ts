import { sideOf } from "@/lib/policy/match";
import type { PolicySet, Rule } from "@/lib/policy/policy-set";
import { looksAtCommands } from "@/lib/policy/rule";
import type { Proposal } from "../proposal";
import { describeMatch, describeRule, listOf } from "../words";
import { outrankedClocks } from "./clocks";
import { coversGrant, grants, lostRestrictions, restricts } from "./rule";
import { coversEvents, coversSubjects } from "./scope";
import { counterpartsIn, doTheSame, enforced, type Spec } from "./versions";

function liftedRestrictions(before: Spec, after: Spec, verb: string): string[] {
  const successorOf = counterpartsIn(after);
  const restricting = (before.rules ?? []).filter(restricts);
  const risks = restricting.flatMap((rule) => {
    const successor = successorOf(rule);
    if (!successor) return [`${verb} the rule ${rule.id}: ${describeRule(rule)}`];
    const losses = doTheSame(rule, successor) ? [] : lostRestrictions(rule, successor);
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
  const lenient = before.rules?.filter((rule) => looksAtCommands(rule) && !restricts(rule)) ?? [];
  if (lenient.length === 0) return [];
  const readers = [...proposal.documents.PolicySet.values()]
    .map(enforced)
    .filter(({ match }) => coversSubjects(match, before.match))
    .flatMap(({ rules = [] }) => rules.filter(looksAtCommands));
  const last = lenient.find((rule) => !readers.some((reader) => coversEvents(reader, rule)));
  return last
    ? [`Without the rule ${last.id}, a shell line that cannot be parsed may no longer be denied.`]
    : [];
}

/** A waiver names a rule by its id, so a new id can bring a rule under one. */
function renamedIntoWaivers(name: string, before: Spec, after: Spec, { documents }: Proposal): string[] {
  const successorOf = counterpartsIn(after);
  const newIds = (before.rules ?? []).flatMap((rule) => {
    const id = successorOf(rule)?.id;
    return rule.mode && id && id !== rule.id ? [id] : [];
  });
  if (newIds.length === 0) return [];
  const rules = [...documents.PolicySet.values()].flatMap((set) => enforced(set).rules ?? []);
  const waived = new Set(rules.flatMap(({ waives = [] }) => waives));
  return newIds
    .filter((id) => waived.has(`${name}/${id}`))
    .map((id) => `Under its new id ${id}, a gate is waived by another rule.`);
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
    ...renamedIntoWaivers(afterSet?.metadata.name ?? "", before, after, proposal),
    ...unreadCommands(before, proposal),
    ...outrankedClocks(afterSet?.metadata.name ?? "", before, after, proposal),
    ...cedarRisks(before, after),
    ...captureRisks(before, after),
  ];
}
