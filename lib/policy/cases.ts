import { decide } from "./decide";
import type { Policy } from "./load";
import type { Case } from "./schemas";
import type { Decision, Gate } from "./types";

type Outcome = Required<Case["want"]>;

export interface CaseResult {
  name: string;
  decision: Decision;
  /** Each as `effect: want deny, got allow`. Empty if the case passed. */
  mismatches: string[];
}

function outcomeOf(decision: Decision): Outcome {
  const permit = decision.effect === "allow" ? decision : undefined;
  const gate: Gate | undefined = permit?.gates[0];
  const ticket = gate?.class === "ticket" ? gate : undefined;
  const hold = ticket ? undefined : gate;
  return {
    effect: decision.effect,
    ruleId: decision.rule?.ruleId ?? "",
    setName: decision.rule?.setName ?? "",
    default: decision.rule === undefined,
    serverCheck: permit?.serverCheck ?? false,
    classify: permit?.classify ?? false,
    approve: gate !== undefined,
    confirm: permit?.gates.some(({ mode }) => mode === "confirm") ?? false,
    approveClass: gate?.class ?? "",
    approveBinding: gate?.binding ?? "",
    approveSelfApproval: gate?.selfApproval ?? false,
    approveTimeout: hold?.windowSeconds ?? 0,
    approveTtl: hold?.useSeconds ?? 0,
    approveTicketTtl: ticket?.windowSeconds ?? 0,
    approveGrantTtl: ticket?.useSeconds ?? 0,
  };
}

/** Runs the cases of a decision table, or a PolicySet's own `tests`. */
export function runCases(cases: readonly Case[], policy: Policy): CaseResult[] {
  return cases.map(({ name, subject, event, want: wanted }) => {
    const decision = decide(policy, subject, event);
    const outcome = outcomeOf(decision);
    const mismatches = (Object.keys(wanted) as (keyof Outcome)[])
      .filter((key) => wanted[key] !== outcome[key])
      .map((key) => `${key}: want ${JSON.stringify(wanted[key])}, got ${JSON.stringify(outcome[key])}`);
    return { name, decision, mismatches };
  });
}
