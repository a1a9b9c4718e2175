import { couldNotAudit, unknownTool } from "@/lib/answers/gateway";
import { isRefusal } from "@/lib/base/errors";
import { stringifyJson } from "@/lib/base/json";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { type Answer, toolError } from "@/lib/protocol/mcp/jsonrpc";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import type { BuiltInCall, BuiltInTool } from "@/lib/sessions/built-in-tool";
import { holdsRoleOf, listsBuiltIn } from "../catalog/visible";
import type { Parts } from "../parts";

import { Governed, reachOf } from "./govern";
import { type Ending, passingRefusal, type ToolCall } from "./tool-call";

async function run(tool: BuiltInTool, call: ToolCall): Promise<Answer> {
  const { agent, args = {}, caller, state } = call;
  const describe: BuiltInCall["describe"] = (app, name) => reachOf(state.config, agent.subject, app, name);
  try {
    const structuredContent = await tool.call({ agent, args, signal: caller.signal, describe });
    const content = [{ type: "text", text: stringifyJson(structuredContent) }];
    return { kind: "result", json: stringifyJson({ content, structuredContent }) };
  } catch (error) {
    if (isRefusal(error)) return toolError(error.message);
    throw error;
  }
}

export async function callBuiltIn(parts: Parts, call: ToolCall, tool: BuiltInTool): Promise<Ending> {
  const granted = holdsRoleOf(tool, call.agent.subject);
  const governed = new Governed(parts, call, { app: GATEWAY_SERVER, toolName: tool.name, granted });
  const { decision } = governed;
  if (!listsBuiltIn(parts, call, tool)) return governed.obstruct("unknown tool", unknownTool(call.name));
  if (decision.effect === "deny") return governed.refuse(decision);
  const outcome: Outcome | undefined = governed.isGated ? await governed.gate() : undefined;
  if (outcome && outcome.effect !== "allow") return governed.refuse(outcome);
  if (!(await governed.record(outcome))) return passingRefusal(couldNotAudit());
  await call.beforeSend?.();
  return { kind: "answered", answer: await run(tool, call), stateless: false };
}
