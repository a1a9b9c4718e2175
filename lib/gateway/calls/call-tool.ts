import { lookAlikeArgument, rateLimited, tooManyTasks, unknownTool } from "@/lib/answers/gateway";
import { LIMITS } from "@/lib/base/limits";
import { mayCall } from "@/lib/policy/decide";
import { argumentHeaders, decodeHeader } from "@/lib/protocol/mcp/headers";
import { grantsTool } from "../catalog/access";
import type { Tool } from "../catalog/offering";
import { builtInName, findTool } from "../catalog/visible";
import type { Parts } from "../parts";
import { callBuiltIn } from "./built-in";
import { forward } from "./forward";
import { Governed } from "./govern";
import { lookAlikeOf } from "./look-alikes";
import { hasTooManyTasks } from "./tasks";
import type { Ending, ToolCall } from "./tool-call";

/** A name that is no tool's is the agent's own text, and only this much of it is recorded. */
const RECORDED_NAME_LENGTH = 128;

/** Decides a call, waits for any approval, records the decision, and only then forwards it. */
export async function callTool(parts: Parts, call: ToolCall): Promise<Ending> {
  const { agent, state, name, caller } = call;
  const found = findTool(parts, call, caller.client.profile, name);
  if (!found) return callOther(parts, call);

  const app = found.app.metadata.name;
  const toolName = found.tool.name;
  const granted = grantsTool(state.config, agent.subject.roles, app, toolName);
  const target = { app, toolName, granted };
  const governed = new Governed(parts, call, target);
  const { decision } = governed;
  if (decision.effect === "deny") {
    const { policyFilter } = parts.core.settings.apps.catalog;
    const ending = await governed.refuse(decision);
    const listed = granted && (!policyFilter || mayCall(state.config.policy, agent.subject, target));
    return listed ? ending : { kind: "unknown tool" };
  }
  // A rule narrows what an access row grants, and never grants by itself.
  if (!granted) return governed.obstruct("unknown tool", unknownTool(name));

  const lookAlike = lookAlikeOf(found.tool.definition.inputSchema, call.args);
  if (lookAlike) return governed.obstruct("ambiguous", lookAlikeArgument(...lookAlike));
  const mismatch = mismatchedHeader(call, found.tool);
  if (mismatch) return { kind: "header mismatch", header: mismatch };
  if (!parts.limiter.admits(found.app, agent.subject.user)) {
    return governed.obstruct("rate limit", rateLimited(app, found.app.spec.limits.rps ?? 0));
  }
  if (call.params.task !== undefined && hasTooManyTasks(parts, call)) {
    return governed.obstruct("rate limit", tooManyTasks(LIMITS.unfinishedTasksPerUser));
  }
  return forward(parts, call, found, governed);
}

function callOther(parts: Parts, call: ToolCall): Promise<Ending> {
  const builtIn = call.app === undefined && parts.builtIns.find((tool) => builtInName(tool) === call.name);
  if (builtIn) return callBuiltIn(parts, call, builtIn);
  const name = call.name.slice(0, RECORDED_NAME_LENGTH);
  const [, prefix, rest = name] = (call.app === undefined && /^([^_]+)__(.*)$/s.exec(name)) || [];
  const app = (call.app ?? prefix)?.slice(0, RECORDED_NAME_LENGTH);
  const governed = new Governed(parts, call, { app, toolName: rest, granted: false });
  return governed.obstruct("unknown tool", unknownTool(name));
}

function mismatchedHeader({ header, args }: ToolCall, { mirrored }: Tool): string | undefined {
  if (!header || mirrored.length === 0) return undefined;
  const expected = argumentHeaders(mirrored, args);
  return mirrored.find(({ header: name }) => {
    const [sent, due] = [header(name), expected[name]];
    return sent !== null && (due === undefined || decodeHeader(sent) !== decodeHeader(due));
  })?.header;
}
