import { gateOf } from "@/lib/policy/gate";
import { type PatternList, sideOf } from "@/lib/policy/match";
import type { Rule } from "@/lib/policy/policy-set";
import { ATTESTATIONS, type Gate } from "@/lib/policy/types";
import { decidersOf, listOf, quoted, spanOf } from "../words";
import { coversCalls, includesAll } from "./scope";

const patternsOf = (
  lists: readonly PatternList[],
  name: PatternList["name"],
): readonly string[] | undefined => lists.find((list) => list.name === name)?.patterns;

const isBare = (rule: Rule): boolean => sideOf(rule, "deny").length + sideOf(rule, "allow").length === 0;
const deniesAll = (rule: Rule): boolean => isBare(rule) && rule.effect === "deny";

/** Whether the rule's `mode` and `require` ever come into play. */
const hasAllowSide = (rule: Rule): boolean =>
  isBare(rule) ? !deniesAll(rule) : sideOf(rule, "allow").length > 0;

export const grants = (rule: Rule): boolean => (isBare(rule) ? rule.effect === "allow" : hasAllowSide(rule));

const guards = (rule: Rule): boolean => hasAllowSide(rule) && (rule.mode ?? rule.require) !== undefined;

export const restricts = (rule: Rule): boolean =>
  deniesAll(rule) || sideOf(rule, "deny").length > 0 || guards(rule);

/** Whether `wide` grants all that `narrow` does. */
export function coversGrant(wide: Rule, narrow: Rule): boolean {
  const lists = sideOf(narrow, "allow");
  return (
    grants(wide) &&
    coversCalls(wide, narrow) &&
    includesAll(wide.waives ?? [], narrow.waives ?? []) &&
    sideOf(wide, "allow").every(({ name, patterns }) => includesAll(patterns, patternsOf(lists, name)))
  );
}

function lostDenials(before: Rule, after: Rule): string[] {
  if (deniesAll(before)) return deniesAll(after) ? [] : ["no longer denies every call that it applies to"];
  const kept = sideOf(after, "deny");
  const lost = sideOf(before, "deny").flatMap(({ name, patterns }) => {
    const remaining = new Set(patternsOf(kept, name));
    return patterns.filter((pattern) => !remaining.has(pattern));
  });
  return lost.length > 0 ? [`no longer denies ${listOf(lost.map(quoted))}`] : [];
}

export function guardsAsMuch(before: Rule, after: Rule): boolean {
  const [was, is] = [sideOf(before, "allow"), sideOf(after, "allow")];
  return (
    hasAllowSide(after) &&
    was.length === is.length &&
    was.every(({ name, patterns }) => includesAll(patternsOf(is, name) ?? [], patterns)) &&
    // These two also make a rule look inside shell lines.
    (!before.paths || !!after.paths) &&
    (!before.command || !!after.command)
  );
}

/** Whether an approval under `gate` serves longer, or more sessions, than one under `other`. */
export const outlasts = (gate: Gate, other: Gate): boolean =>
  gate.useSeconds > other.useSeconds || (gate.class !== "hold" && other.class === "hold");

function easedGate(before: Gate, after: Gate): string[] {
  const known = new Set(decidersOf(before));
  const newcomers = decidersOf(after).filter((decider) => !known.has(decider));
  return [
    newcomers.length > 0 && `lets ${listOf(newcomers, "and")} decide`,
    after.quorum < before.quorum && `lowers its quorum from ${before.quorum} to ${after.quorum}`,
    after.selfApproval && !before.selfApproval && "lets requesters approve their own calls",
    before.requirePasskey && !after.requirePasskey && "no longer needs a passkey",
    after.binding === "tool" && before.binding === "call" && "lets one approval cover any arguments",
    outlasts(after, before) &&
      `lets an approval be used for ${spanOf(after.useSeconds)}${after.class === "hold" ? "" : ", from any session"}`,
  ].filter((loss) => loss !== false);
}

function easedMode(before: Rule, after: Rule): string[] {
  if (!before.mode) return [];
  if (before.mode !== after.mode)
    return [`loses its ${before.mode} gate${after.mode ? ` for ${after.mode}` : ""}`];
  const [was, is] = [gateOf("", before), gateOf("", after)];
  return was && is ? easedGate(was, is) : [];
}

function easedRequirement({ require: before = {} }: Rule, { require: after = {} }: Rule): string[] {
  const rank = ({ attestation = "none" }: typeof before): number => ATTESTATIONS.indexOf(attestation);
  return [
    rank(after) < rank(before) && `no longer requires ${before.attestation} attestation`,
    !includesAll(before.harness, after.harness) && "accepts more harnesses",
  ].filter((loss) => loss !== false);
}

/** How `after` restricts less than `before`, each as the rest of a sentence about the rule. */
export function lostRestrictions(before: Rule, after: Rule): string[] {
  if (!restricts(before)) return [];
  const losses = coversCalls(after, before) ? [] : ["may apply to fewer calls"];
  losses.push(...lostDenials(before, after));
  if (!guards(before)) return losses;
  if (!guardsAsMuch(before, after)) losses.push("may guard fewer calls");
  return [...losses, ...easedMode(before, after), ...easedRequirement(before, after)];
}
