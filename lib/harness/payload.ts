import { isAbsolute } from "node:path";
import { Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject, parseJson } from "@/lib/base/json";
import { canBeRefused } from "@/lib/policy/types";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { optionalText, text } from "./fields";
import { gemini } from "./gemini";
import type { Action, Harness, HarnessName, Moment } from "./harness";

export const HARNESSES: Record<HarnessName, Harness> = { "claude-code": claudeCode, codex, gemini };

export const harnessNamed = (name: string | undefined): Harness | undefined =>
  Object.values(HARNESSES).find((harness) => harness.name === name);

export const isRefusable = (moment: Moment): boolean => moment !== "stop" && canBeRefused(moment);

/** A hook's payload, in terms that are the same for every harness. */
export interface Payload {
  moment: Moment;
  /** The harness's own id for the session. */
  session: string;
  cwd: string;
  /** At least one. Without a tool it is empty. */
  actions: Action[];
  /** The person's prompt, or the agent's response. */
  said?: string;
  /** The session goes on after its context was compacted, and is not a new one. */
  continues: boolean;
  /** The harness says that the MCP server comes from a project or a plugin, not from where `install` writes. */
  foreignServer: boolean;
}

function actionsOf(harness: Harness, payload: JsonObject, moment: Moment, cwd: string): Action[] {
  if (moment !== "tool.pre" && payload.tool_name === undefined) return [{}];
  try {
    const { tool_input: input } = payload;
    if (!isObject(input)) throw new Refusal("BAD_REQUEST", "tool_input is not an object");
    const actions = harness.actions({ name: text(payload, "tool_name"), input, cwd, payload });
    return actions.map((action) => ({ ...action, args: input }));
  } catch (error) {
    if (isRefusable(moment)) throw error;
    return [{}];
  }
}

export function readPayload(harness: Harness, json: string): Payload {
  const payload = parseJson(json);
  if (!isObject(payload)) throw new Refusal("BAD_REQUEST", "it is not a JSON object");
  const event = text(payload, "hook_event_name");
  const moment = Object.hasOwn(harness.events, event) ? harness.events[event] : undefined;
  if (!moment)
    throw new Refusal(
      "BAD_REQUEST",
      `${harness.name} has no event ${JSON.stringify(event.slice(0, 50))}; check --harness`,
    );
  const cwd = optionalText(payload, "cwd") ?? process.cwd();
  if (!isAbsolute(cwd)) throw new Refusal("BAD_REQUEST", "cwd is not an absolute path");

  const said =
    moment === "stop"
      ? (payload.last_assistant_message ?? payload.prompt_response)
      : moment === "prompt.submit" && payload.prompt;
  const source = isObject(payload.mcp_server) ? payload.mcp_server.source : undefined;
  return {
    moment,
    session: text(payload, "session_id"),
    cwd,
    actions: actionsOf(harness, payload, moment, cwd),
    said: typeof said === "string" ? said : undefined,
    continues: payload.source === "compact",
    foreignServer: source !== undefined && !["user", "managed", "enterprise"].includes(String(source)),
  };
}
