import { noAccessToMcpTool, notPermittedByDefault } from "@/lib/answers/denials";
import type { Action } from "./action";
import type { Question, Verdict } from "./judge";
import {
  canBeRefused,
  type Decision,
  type Gate,
  type LocalDefault,
  type Observation,
  type Permit,
  type RuleRef,
} from "./types";

/** A rule that fired. */
export interface Finding {
  verdict: Verdict;
  action: Action;
  /** Its place in the order that picks the reported rule. */
  position: number;
  /** Its set is in observe mode. */
  observed: boolean;
}

function onceEach<T>(items: readonly T[], ruleOf: (item: T) => RuleRef | undefined): T[] {
  if (items.length < 2) return [...items];
  const seen = new Set<string>();
  return items.filter((item) => {
    const name = `${ruleOf(item)?.setName}/${ruleOf(item)?.ruleId}`;
    return !seen.has(name) && seen.add(name);
  });
}

function observationsOf(findings: readonly Finding[]): Observation[] {
  const denials: Observation[] = [];
  const holds: Observation[] = [];
  for (const { verdict, observed } of findings) {
    if (!observed) continue;
    if (verdict.effect === "deny") denials.push({ rule: verdict.rule, effect: "deny" });
    else if (verdict.gate) holds.push({ rule: verdict.rule, effect: "hold" });
  }
  return onceEach([...denials, ...holds], ({ rule }) => rule);
}

/** Why the default refuses a call that no rule allowed, if it does. */
function defaultDenial(
  { tool }: Action,
  { event }: Question,
  localDefault: LocalDefault,
): string | undefined {
  if (tool === "mcp.call")
    return event.granted ? undefined : noAccessToMcpTool(event.app ?? "", event.toolName ?? "");
  return localDefault === "deny" ? notPermittedByDefault(tool ?? event.kind) : undefined;
}

function permitOf(verdicts: readonly Verdict[], { subject }: Question): Permit {
  const permit: Permit = { effect: "allow", gates: [], serverCheck: false, classify: false };
  const gates: Gate[] = [];
  for (const verdict of verdicts) {
    if (verdict.effect === "deny") continue;
    if (verdict.check) permit[verdict.check] = true;
    if (!verdict.gate) continue;
    gates.push(subject.agencyMode === "autonomous" ? { ...verdict.gate, selfApproval: false } : verdict.gate);
  }
  permit.gates = onceEach(gates, (gate) => gate);
  const reported = verdicts.find((verdict) => verdict.effect === "allow" && verdict.gate) ?? verdicts[0];
  if (reported) permit.rule = reported.rule;
  return permit;
}

/** Deny beats a gate, a gate beats a plain allow, and what no rule allowed is left to the default. */
export function combine(
  findings: readonly Finding[],
  ungranted: readonly Action[],
  question: Question,
  localDefault: LocalDefault,
): Decision {
  const ordered = findings.toSorted((a, b) => a.position - b.position);
  const verdicts = ordered.filter(({ observed }) => !observed).map(({ verdict }) => verdict);
  const observed = observationsOf(ordered);
  const [leftOver] = canBeRefused(question.event.kind) ? ungranted : [];
  const reason = leftOver && defaultDenial(leftOver, question, localDefault);
  const decision: Decision =
    verdicts.find((verdict) => verdict.effect === "deny") ??
    (reason === undefined ? permitOf(verdicts, question) : { effect: "deny", reason });
  if (decision.effect === "allow" && localDefault === "observe" && leftOver && leftOver.tool !== "mcp.call") {
    observed.push({ effect: "deny" });
  }
  return observed.length === 0 ? decision : { ...decision, observed };
}
