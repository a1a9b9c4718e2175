import type { Action } from "./action";
import type { Finding } from "./combine";
import { type Evaluation, evaluate } from "./evaluate";
import type { Policy } from "./load";
import { chainTexts, plainText, writtenText } from "./shell/text";
import { replaceUnknown } from "./shell/unknown";
import {
  canBeRefused,
  type Decision,
  type Disk,
  type PolicyEvent,
  type RuleRef,
  type Subject,
  type Tool,
} from "./types";

export interface FiredRule extends RuleRef {
  outcome: "deny" | "allow" | "approve" | "confirm" | "classify" | "serverCheck";
  /** False for a deny, and for a gate that matched only broadly. */
  grants: boolean;
  /** Its set is in observe mode, so it changed nothing. */
  observed: boolean;
}

/** One thing that the event would do: a command, a redirection, a command's operands or the call itself. */
export interface Step {
  tool?: Tool;
  text: string;
  fired: FiredRule[];
  /** No rule allowed it, so it falls to the default. */
  byDefault: boolean;
}

export interface Explanation {
  decision: Decision;
  steps: Step[];
  /** Why the winner won, in a sentence. */
  why: string;
}

const MOST_STEPS = 200;
const LONGEST_TEXT = 500;

function textOf({ command, chain, paths, urls }: Action, event: PolicyEvent): string {
  if (command)
    return command.words.length > 0 && !command.computed ? plainText(command) : writtenText(command);
  if (chain) return chainTexts(chain)[0] ?? "";
  const name = event.tool === "shell.exec" ? "" : [event.app, event.toolName].filter(Boolean).join("/");
  return [name, ...new Set(paths.named), ...urls].filter(Boolean).join(" ");
}

function firedRule({ verdict, observed }: Finding): FiredRule {
  if (verdict.effect === "deny") return { ...verdict.rule, outcome: "deny", grants: false, observed };
  return {
    ...verdict.rule,
    outcome: verdict.gate?.mode ?? verdict.check ?? "allow",
    grants: verdict.grants,
    observed,
  };
}

function stepsOf({ actions, findings, ungranted }: Evaluation, event: PolicyEvent): Step[] {
  const fired = new Map<Action, FiredRule[]>(actions.map((action) => [action, []]));
  for (const finding of findings.toSorted((a, b) => a.position - b.position)) {
    fired.get(finding.action)?.push(firedRule(finding));
  }
  const leftOver = new Set(ungranted);
  // A loop's commands are found once a round, and shown once.
  const steps = new Map<string, Step>();
  for (const [action, rules] of fired) {
    const room = rules.length > 0 ? 2 * MOST_STEPS : action.kind === "call" ? MOST_STEPS : 0;
    if (steps.size >= room) continue;
    const isDenied = rules.some(({ outcome, observed }) => outcome === "deny" && !observed);
    const step: Step = {
      ...(action.tool && { tool: action.tool }),
      text: replaceUnknown(textOf(action, event).slice(0, LONGEST_TEXT), "…"),
      fired: rules,
      byDefault: leftOver.has(action) && !isDenied,
    };
    steps.set(JSON.stringify(step), step);
  }
  return [...steps.values()];
}

function whyByDefault({ decision, actions }: Evaluation, { kind, tool }: PolicyEvent): string {
  const allowed = decision.effect === "allow";
  if (!canBeRefused(kind)) return `A ${kind} event cannot be refused.`;
  if (actions.length === 0) {
    return allowed
      ? "The tool only touches the conversation."
      : "The call could not be judged, so it is denied.";
  }
  if (tool === "mcp.call")
    return `No rule allows the tool, and ${allowed ? "an" : "no"} access row reaches it.`;
  return allowed
    ? "No rule decides, and the default allows."
    : "No rule allows all of it, and the default denies.";
}

function whyOf(evaluation: Evaluation, event: PolicyEvent): string {
  const { decision, findings } = evaluation;
  if (!decision.rule) return whyByDefault(evaluation, event);
  const name = `${decision.rule.setName}/${decision.rule.ruleId}`;
  const enforced = findings.filter(({ observed }) => !observed);
  const gated = decision.effect === "allow" && decision.gates.length > 0;
  const rivals = enforced.filter(
    ({ verdict }) =>
      verdict.effect === decision.effect && (!gated || (verdict.effect === "allow" && verdict.gate)),
  );
  const order =
    new Set(rivals.map(({ position }) => position)).size > 1
      ? " It comes first among those that do, by priority, set name and position."
      : "";
  const beat = rivals.length < enforced.length;
  if (decision.effect === "deny")
    return `${name} denies${beat ? ", and a deny beats every allow" : ""}.${order}`;
  if (gated) return `${name} asks a person${beat ? ", and a gate beats a plain allow" : ""}.${order}`;
  return `${name} allows, and no rule denies.${order}`;
}

/** The same decision as `decide()`, with how it came about. */
export function explain(policy: Policy, subject: Subject, event: PolicyEvent, disk?: Disk): Explanation {
  const evaluation = evaluate(policy, subject, event, { disk });
  return { decision: evaluation.decision, steps: stepsOf(evaluation, event), why: whyOf(evaluation, event) };
}
