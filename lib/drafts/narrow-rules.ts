import type { Action } from "@/lib/policy/action";
import type { Evaluation } from "@/lib/policy/evaluate";
import { hasWildcard } from "@/lib/policy/match/glob";
import { regexOf } from "@/lib/policy/match/pattern";
import type { Rule } from "@/lib/policy/policy-set";
import { plainText, writtenText } from "@/lib/policy/shell/text";
import type { PolicyEvent, Tool } from "@/lib/policy/types";
import { type Effect, ruleLabel } from "@/lib/protocol/audit-entry";
import { describeCall } from "@/lib/replay/call";
import { freshId, ruleOf } from "./rule-writer";

/** A pattern for this text and no other. An agent wrote the text, so a `*` in it must not become a wildcard. */
function literal(text: string): string {
  const isPlain = !hasWildcard(text) && regexOf(text) === undefined && !text.includes("${");
  return isPlain ? text : `re:${text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&")}`;
}

function textsOf({ tool, command, paths, urls }: Action, event: PolicyEvent, effect: Effect): string[] {
  if (command) return [effect === "deny" ? plainText(command) : writtenText(command)];
  if (tool?.startsWith("file.")) return [...paths.real];
  // URLs match by scheme, host and path.
  if (tool === "net.fetch") return urls.map((url) => url.replace(/[?#].*/s, ""));
  return event.toolName ? [event.toolName] : [];
}

/** The parts of a call that a new rule must name: for an allow, only those that stand in its way. */
function partsOf(
  { actions, findings, ungranted, decision }: Evaluation,
  event: PolicyEvent,
  effect: Effect,
): Action[] {
  const calls = actions.filter(({ kind }) => kind === "call");
  if (decision.effect === "deny" && ungranted.length > 0) return [...ungranted];
  if (effect !== "allow") return calls.filter(({ tool }) => tool === event.tool);
  const gated = new Set(
    findings.flatMap(({ verdict, observed, action }) =>
      !observed && verdict.effect === "allow" && verdict.gate ? [action] : [],
    ),
  );
  return calls.filter((action) => gated.has(action));
}

/** The narrowest rules that give a call this effect: one for each kind of thing that it does. */
export function narrowRules(
  evaluation: Evaluation,
  event: PolicyEvent,
  effect: Effect,
  takenIds: readonly string[],
): Rule[] {
  const textsByTool = new Map<Tool, Set<string>>();
  for (const action of partsOf(evaluation, event, effect)) {
    if (!action.tool) continue;
    textsByTool.set(
      action.tool,
      new Set([...(textsByTool.get(action.tool) ?? []), ...textsOf(action, event, effect)]),
    );
  }
  const { decision } = evaluation;
  const waives = effect === "allow" && decision.effect === "allow" ? decision.gates.map(ruleLabel) : [];
  const ids = [...takenIds];
  return [...textsByTool].flatMap(([tool, texts]) => {
    // Without a pattern the rule would cover the whole tool, which is narrow only for one that names nothing.
    if (texts.size === 0 && tool !== "task.spawn") return [];
    const id = freshId(`${effect} ${event.app ?? ""} ${[...texts][0] ?? describeCall(event)}`, ids);
    ids.push(id);
    const app = tool === "mcp.call" && event.app ? literal(event.app) : undefined;
    const rule = ruleOf({ id, effect, tools: [tool], patterns: [...texts].map(literal), app });
    return waives.length > 0 ? { ...rule, waives } : rule;
  });
}
