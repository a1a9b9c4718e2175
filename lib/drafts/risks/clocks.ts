import { compileCedar } from "@/lib/policy/cedar/compile";
import { gateOf } from "@/lib/policy/gate";
import type { Rule } from "@/lib/policy/policy-set";
import type { Gate } from "@/lib/policy/types";
import { ruleLabel } from "@/lib/protocol/audit-entry";
import type { Proposal } from "../proposal";
import { guardsAsMuch, outlasts } from "./rule";
import { coversCalls, coversSubjects } from "./scope";
import { counterpartsIn, enforced, type Spec } from "./versions";

interface Gated {
  gate: Gate;
  /** Absent for a Cedar policy. */
  rule?: Rule;
}

function gatesOf(name: string, { rules = [], cedar }: Spec): Gated[] {
  const policies = cedar?.includes("@approval") ? compileCedar(name, cedar).policies : [];
  const all = [
    ...rules.map((rule) => ({ gate: gateOf(name, rule), rule })),
    ...policies.map(({ gate }) => ({ gate })),
  ];
  return all.flatMap(({ gate, ...rest }) => (gate ? { gate, ...rest } : []));
}

/** One shell line can hold several commands and file events, so only MCP calls are surely apart from the rest. */
const worldsOf = ({ rule }: Gated): boolean[] => [
  ...new Set(rule?.tools?.map((tool) => tool === "mcp.call") ?? [true, false]),
];

/** One of each kind is enough to compare, however many gates there are. */
function oneOfEach(gates: readonly Gated[]): Gated[] {
  return [
    ...new Map(
      gates.map((one) => [`${one.gate.class} ${one.gate.useSeconds} ${worldsOf(one)}`, one]),
    ).values(),
  ];
}

function hasMoved(before: Spec, after: Spec, was: readonly Gated[], is: readonly Gated[]): boolean {
  const orderAmong = (gates: readonly Gated[], others: readonly Gated[]): string[] => {
    const shared = new Set(others.map(({ gate }) => gate.ruleId));
    return gates.map(({ gate }) => gate.ruleId).filter((id) => shared.has(id));
  };
  const reprioritised = was.length > 0 && (before.priority ?? 0) !== (after.priority ?? 0);
  return reprioritised || orderAmong(was, is).join() !== orderAmong(is, was).join();
}

/** Where several gates fire, the first one's clocks count. So a new, wider or moved gate can ease the others. */
export function outrankedClocks(name: string, before: Spec, after: Spec, { published }: Proposal): string[] {
  const [was, is] = [gatesOf(name, before), gatesOf(name, after)];
  if (is.length === 0) return [];
  const live = [...published.config.documents.PolicySet].flatMap(([name, set]) =>
    gatesOf(name, enforced(set)),
  );
  const predecessorOf = counterpartsIn(before);
  const reachesFurther = ({ rule }: Gated): boolean => {
    const old = rule && predecessorOf(rule);
    const isAsBefore = old?.mode && old.id === rule?.id && coversCalls(old, rule) && guardsAsMuch(rule, old);
    // A Cedar permit that changes is a risk already.
    return rule !== undefined && !(isAsBefore && coversSubjects(before.match, after.match));
  };

  const rivals = oneOfEach(live);
  for (const one of oneOfEach([
    ...is.filter(reachesFurther),
    ...(hasMoved(before, after, was, is) ? live : []),
  ])) {
    const eased = rivals.find(
      (other) =>
        outlasts(one.gate, other.gate) && worldsOf(one).some((world) => worldsOf(other).includes(world)),
    );
    if (eased) {
      return [
        `Where both fire, the longer-lived approvals of ${ruleLabel(one.gate)} may replace those of ${ruleLabel(eased.gate)}.`,
      ];
    }
  }
  return [];
}
