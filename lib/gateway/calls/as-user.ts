import { couldNotAudit, outcomeUnknown, unknownTool } from "@/lib/answers/gateway";
import { messageOf } from "@/lib/base/errors";
import { type JsonObject, parseJson } from "@/lib/base/json";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import type { Agent } from "@/lib/sessions/standing";
import type { Parts } from "../parts";
import { answerForClient } from "../translate";
import { unattended } from "../unattended";
import { callTool } from "./call-tool";
import type { Ending, ToolCall } from "./tool-call";

/** A call that the server itself makes for an agent, as a flow does. */
export interface UserCall extends Pick<ToolCall, "id" | "maxWaitSeconds" | "beforeSend"> {
  agent: Agent;
  app: string;
  /** Its own name, without the App's. */
  tool: string;
  args: JsonObject;
  signal: AbortSignal;
  source?: string;
}

export type UserCallResult =
  /** `result` is the tool's result, or the server's JSON-RPC error. */
  | { ran: "yes"; isError: boolean; result: JsonObject }
  | { ran: "no"; effect: "deny" | "hold"; reason: string; ref?: string; transient: boolean }
  | { ran: "unknown"; reason: string };

function resultOf(ending: Ending, name: string): UserCallResult {
  if (ending.kind === "lost") return { ran: "unknown", reason: ending.reason };
  if (ending.kind === "refused") {
    const { effect, reason, ref } = ending.outcome;
    return {
      ran: "no",
      effect: effect === "hold" ? "hold" : "deny",
      reason,
      ref,
      transient: ending.transient,
    };
  }
  if (ending.kind !== "answered")
    return { ran: "no", effect: "deny", reason: unknownTool(name), transient: false };
  const { kind, json } = answerForClient("tools/call", ending.answer, ending.stateless, false);
  const result = parseJson(json) as JsonObject;
  return { ran: "yes", isError: kind === "error" || result.isError === true, result };
}

/** Governed and audited like a call at `/mcp`. It never rejects. */
export async function callAsUser(parts: Parts, given: UserCall): Promise<UserCallResult> {
  const { agent, app, tool, args, signal, source = "flow" } = given;
  let sent = false;
  try {
    await parts.catalogs.loaded;
    const ending = await callTool(parts, {
      id: given.id,
      maxWaitSeconds: given.maxWaitSeconds,
      agent,
      args,
      source,
      ...(app === GATEWAY_SERVER ? { name: `${app}__${tool}` } : { app, name: tool }),
      state: await parts.core.live.current(),
      params: { arguments: args },
      caller: unattended(signal, `${agent.subject.user} ${agent.session}`),
      async beforeSend() {
        await given.beforeSend?.();
        sent = true;
      },
    });
    return resultOf(ending, `${app}__${tool}`);
  } catch (err) {
    parts.core.log.error({ err, app }, "A tool call failed in the gateway");
    return sent
      ? { ran: "unknown", reason: outcomeUnknown(app, messageOf(err)) }
      : { ran: "no", effect: "deny", reason: couldNotAudit(), transient: true };
  }
}
