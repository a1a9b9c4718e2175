import { noAccessToMcpTool } from "@/lib/answers/denials";
import type { Action } from "@/lib/harness/harness";
import { compileGlob } from "@/lib/policy/match/glob";
import type { Denial } from "@/lib/policy/types";
import { asHarnessSpells, GATEWAY_SERVER, MAX_NAME_LENGTH } from "@/lib/protocol/mcp/names";
import type { Standing } from "../session/standing";

/**
 * A call through the gateway is gated and audited there alone, so that it never asks twice. The hook only
 * says, in better words than `unknown tool`, when it is certain that no access row reaches the tool.
 */
export function refuseAtGateway(
  { snapshot, claims }: Standing,
  name: string,
): { action: Action; decision: Denial } | undefined {
  const [, app, toolName] = /^(.+?)__(.+)$/s.exec(name) ?? [];
  const mayBeShortened = name.length >= MAX_NAME_LENGTH || /_[0-9a-f]{8}$/.test(name);
  if (!app || !toolName || app === GATEWAY_SERVER || mayBeShortened) return undefined;

  const rows = snapshot.access.filter((row) => asHarnessSpells(row.app) === asHarnessSpells(app));
  const reaches = (pattern: string): boolean =>
    pattern.startsWith("re:") || compileGlob(asHarnessSpells(pattern))(asHarnessSpells(toolName));
  if (rows.some(({ role, tools }) => claims.subject.roles.includes(role) && tools.some(reaches)))
    return undefined;
  const known = rows[0]?.app ?? app;
  return {
    action: { tool: "mcp.call", app: known, toolName },
    decision: { effect: "deny", reason: noAccessToMcpTool(known, toolName) },
  };
}

/** Another server that calls itself `straza` must not pass under the rule for the built-in tools. */
export function asDirectCall(action: Action): Action {
  const imitates = action.app === GATEWAY_SERVER && /^(approval|draft)_/.test(action.toolName ?? "");
  return imitates ? { ...action, app: `${GATEWAY_SERVER} (direct)` } : action;
}
