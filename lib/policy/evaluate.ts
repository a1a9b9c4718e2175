import { classifierRefused, evaluationFailed, pastLimit, unreadableCommand } from "@/lib/answers/denials";
import { messageOf } from "@/lib/base/errors";
import { type Action, eventAction, shellActions } from "./action";
import { combine, type Finding } from "./combine";
import { CONVERSATION_TOOLS } from "./conversation-tools";
import { Effort, PastLimit } from "./effort";
import type { Question } from "./judge";
import { Probe } from "./key-index";
import type { Policy } from "./load";
import { matchesSubject } from "./match/subject";
import { Place } from "./paths";
import { quoteArgv } from "./shell/quote";
import { readShell } from "./shell/read";
import type { Reading } from "./shell/types";
import type { Decision, Disk, PolicyEvent, Subject } from "./types";

/** A decision with all that led to it. */
export interface Evaluation {
  decision: Decision;
  actions: readonly Action[];
  findings: readonly Finding[];
  /** The calls that no rule allowed, which the default therefore decides. */
  ungranted: readonly Action[];
}

const outright = (decision: Decision): Evaluation => ({ decision, actions: [], findings: [], ungranted: [] });

const grants = ({ verdict, observed }: Finding): boolean =>
  !observed && verdict.effect === "allow" && verdict.grants;

function withoutWaivedGates(findings: Finding[]): Finding[] {
  const waived = findings
    .filter(grants)
    .flatMap(({ verdict }) => (verdict.effect === "allow" && verdict.waives) || []);
  if (waived.length === 0) return findings;
  return findings.filter(
    ({ verdict }) =>
      verdict.effect === "deny" ||
      !verdict.gate ||
      !waived.includes(`${verdict.rule.setName}/${verdict.rule.ruleId}`),
  );
}

function findingsOn(action: Action, policy: Policy, question: Question): Finding[] {
  const findings: Finding[] = [];
  for (const position of policy.candidates(action, question)) {
    question.place.effort.spend(1);
    const { set, judge } = policy.entryAt(position);
    if (!matchesSubject(set.match, question.subject)) continue;
    for (const verdict of judge.verdictsOn(action, question)) {
      findings.push({ verdict, action, position, observed: set.observe === true });
    }
  }
  return findings.length > 1 ? withoutWaivedGates(findings) : findings;
}

function anyRuleReadsCommands(policy: Policy, question: Question): boolean {
  const probe = new Probe(policy.bundle.index);
  probe.prefixesOf("readsCommands", "");
  return probe.positions().some((position) => {
    const { set, judge } = policy.entryAt(position);
    return !set.observe && matchesSubject(set.match, question.subject) && judge.readsCommands(question);
  });
}

function readingOf({ event, place }: Question): Reading | undefined {
  if (event.tool !== "shell.exec") return undefined;
  return readShell(event.argv?.length ? quoteArgv(event.argv) : (event.command ?? ""), place);
}

const classifies = ({ verdict }: Finding): boolean =>
  verdict.effect === "allow" && verdict.check === "classify";

/** A classify rule that fired becomes a deny if the classifier finds a signal, and no rule denies anyway. */
function classified(findings: readonly Finding[], reading: Reading | undefined): readonly Finding[] {
  if (
    !findings.some(classifies) ||
    findings.some(({ verdict, observed }) => verdict.effect === "deny" && !observed)
  ) {
    return findings;
  }
  const signal = reading?.checks.find((check) => check())?.();
  if (signal === undefined) return findings;
  const reason = classifierRefused(signal);
  return findings.map((it) =>
    classifies(it) ? { ...it, verdict: { effect: "deny", rule: it.verdict.rule, reason } } : it,
  );
}

function evaluateRules(policy: Policy, question: Question): Evaluation {
  const { event, place } = question;
  const { seesPaths, localDefault } = policy.bundle;
  const reading = readingOf(question);
  if (reading?.error !== undefined && anyRuleReadsCommands(policy, question)) {
    return outright({ effect: "deny", reason: unreadableCommand(reading.error) });
  }
  const actions = reading ? shellActions(reading, event, place, seesPaths) : [eventAction(event, place)];
  const found: Finding[] = [];
  const ungranted: Action[] = [];
  for (const action of actions) {
    const own = findingsOn(action, policy, question);
    for (const finding of own) found.push(finding);
    if (action.kind === "call" && !own.some(grants)) ungranted.push(action);
  }
  const findings = classified(found, reading);
  return { decision: combine(findings, ungranted, question, localDefault), actions, findings, ungranted };
}

const PASS: Decision = { effect: "allow", gates: [], serverCheck: false, classify: false };

/** Only a call that has yet to run can be refused, and only tool.pre can be held. */
function fitToEvent(decision: Decision, { kind }: PolicyEvent): Decision {
  if (kind === "tool.pre") return decision;
  if (kind === "permission.request")
    return decision.effect === "deny" ? decision : { ...decision, gates: [] };
  const { rule, observed } = decision;
  if (decision.effect === "allow") return { ...PASS, ...(rule && { rule }), ...(observed && { observed }) };
  return rule ? { ...PASS, observed: [...(observed ?? []), { rule, effect: "deny" }] } : PASS;
}

/** Never throws: an error or a limit is a deny that names it. */
export function evaluate(
  policy: Policy,
  subject: Subject,
  event: PolicyEvent,
  { disk, anyArguments = false }: { disk?: Disk; anyArguments?: boolean },
): Evaluation {
  if (event.tool === "other" && CONVERSATION_TOOLS.has(event.toolName ?? "")) return outright(PASS);
  let evaluation: Evaluation;
  try {
    const place = new Place(subject, event, new Effort(), disk);
    evaluation = evaluateRules(policy, { subject, event, place, anyArguments });
  } catch (error) {
    const reason = error instanceof PastLimit ? pastLimit(error.message) : evaluationFailed(messageOf(error));
    evaluation = outright({ effect: "deny", reason });
  }
  evaluation.decision = fitToEvent(evaluation.decision, event);
  return evaluation;
}
