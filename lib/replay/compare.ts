import { compilePolicy } from "@/lib/policy/compile";
import { decide } from "@/lib/policy/decide";
import { loadPolicy, type Policy } from "@/lib/policy/load";
import type { PolicySet } from "@/lib/policy/policy-set";
import type { LocalDefault, PolicyEvent, Subject } from "@/lib/policy/types";
import { type Effect, ruleLabel } from "@/lib/protocol/audit-entry";
import { type Call, effectOf, type Gap, gapOf } from "./call";
import { type Clause, clausesOf, reachSets, sightedSets } from "./clauses";
import { atGateway, type Side } from "./gateway";

export interface Ending {
  effect: Effect;
  rule?: string;
}

/** A side is absent where it turns on something that was not kept. */
export type Comparison = "same" | { live?: Ending; draft?: Ending };

type Reach = (subject: Subject, event: PolicyEvent) => boolean;

const UNREACHED: Ending = { effect: "deny" };

const policyOf = (sets: PolicySet[], localDefault: LocalDefault): Policy =>
  loadPolicy(compilePolicy(sets, { localDefault }));

/** A shell line that was not kept lies somewhere between these two, for rules that read no command. */
const STAND_IN_LINES = ["true", "true </in >/out"];

function standInsFor(event: PolicyEvent): PolicyEvent[] {
  const isLost = event.tool === "shell.exec" && gapOf(event) === "input";
  return isLost ? STAND_IN_LINES.map((command) => ({ ...event, command })) : [event];
}

function reachOf(clauses: readonly Clause[], gap: Gap): Reach {
  if (clauses.length === 0) return () => false;
  const policy = policyOf(reachSets(clauses, gap), "allow");
  return (subject, event) =>
    standInsFor(event).some(
      (standIn) => decide(policy, subject, { ...standIn, granted: true }).effect === "deny",
    );
}

function judgeOf(
  clauses: readonly Clause[],
  gap: Gap,
  localDefault: LocalDefault,
): (subject: Subject, event: PolicyEvent) => Ending | undefined {
  const sighted = policyOf(sightedSets(clauses, gap), localDefault);
  const blindMayFire = reachOf(
    clauses.filter(({ isBlind }) => isBlind(gap)),
    gap,
  );
  return (subject, event) => {
    const [decision, ...others] = standInsFor(event).map((standIn) => decide(sighted, subject, standIn));
    if (!decision || others.some((other) => effectOf(other) !== effectOf(decision))) return undefined;
    const rule = decision.rule && ruleLabel(decision.rule);
    // Nothing beats a rule that denies, whatever the arguments were.
    if (decision.effect === "deny" && rule) return { effect: "deny", rule };
    if (blindMayFire(subject, event)) return undefined;
    return { effect: effectOf(decision), rule };
  };
}

const clausesIn = ({ documents }: Side): Clause[] => [...documents.PolicySet.values()].flatMap(clausesOf);

function without(clauses: readonly Clause[], others: readonly Clause[]): Clause[] {
  const known = new Set(others.map(({ identity }) => identity));
  return clauses.filter(({ identity }) => !known.has(identity));
}

/** Decides a call under both sides with the real engine, and never guesses at what the audit did not keep. */
export function comparer(live: Side, draft: Side, localDefault: LocalDefault): (call: Call) => Comparison {
  const [before, after] = [clausesIn(live), clausesIn(draft)];
  const changed = [...without(before, after), ...without(after, before)];

  const forGap = (gap: Gap): ((call: Call) => Comparison) => {
    const [judgeLive, judgeDraft] = [judgeOf(before, gap, localDefault), judgeOf(after, gap, localDefault)];
    const isTouched = reachOf(changed, gap);
    return (call) => {
      const { subject, event } = call;
      const [was, is] = call.gateway
        ? [atGateway(live, subject, event), atGateway(draft, subject, event)]
        : [event, event];
      // Most calls meet nothing that the draft changes, and one small policy shows that.
      if (was && is && !isTouched(subject, is)) return "same";
      const endings = {
        live: was ? judgeLive(subject, was) : UNREACHED,
        draft: is ? judgeDraft(subject, is) : UNREACHED,
      };
      return endings.live && endings.live.effect === endings.draft?.effect ? "same" : endings;
    };
  };

  const built: Partial<Record<Gap, (call: Call) => Comparison>> = {};
  return (call) => {
    const gap = gapOf(call.event);
    built[gap] ??= forGap(gap);
    return built[gap](call);
  };
}
