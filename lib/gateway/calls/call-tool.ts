import {
  callCancelled,
  changedWhileHeld,
  couldNotAudit,
  outcomeUnknown,
  rateLimited,
  unknownTool,
} from "@/lib/answers/gateway";
import { canonicalJson } from "@/lib/base/json";
import { mayCall } from "@/lib/policy/decide";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { argumentHeaders, decodeHeader } from "@/lib/protocol/mcp/headers";

import { grantsTool } from "../catalog/access";
import { offeringOf, type Tool } from "../catalog/offering";
import { builtInName, type FoundTool, findTool } from "../catalog/visible";
import type { Parts } from "../parts";
import { asksForInput } from "../translate";

import type { Link } from "../upstream/link";
import { StaleConnection, UpstreamFailure } from "../upstream/transport";
import type { Upstream } from "../upstream/upstream";
import { callBuiltIn } from "./built-in";
import { spendTicket, withoutTicket, withTicket } from "./continuation";
import { Governed } from "./govern";
import { type Ending, passingRefusal, type ToolCall, whyUnavailable } from "./tool-call";

/** A name that is no tool's is the agent's own text, and only this much of it is recorded. */
const RECORDED_NAME_LENGTH = 128;

interface Reached {
  upstream: Upstream;
  link: Link;
}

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

  const mismatch = mismatchedHeader(call, found.tool);
  if (mismatch) return { kind: "header mismatch", header: mismatch };
  if (!parts.limiter.admits(found.app, agent.subject.user)) {
    return governed.obstruct("rate limit", rateLimited(app, found.app.spec.limits.rps ?? 0));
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

/** The running server, provided that it offers the very definition that the caller was shown. */
async function reach(parts: Parts, call: ToolCall, { app, tool }: FoundTool): Promise<Reached | undefined> {
  const upstream = await parts.pool.get(call.state, app, call.agent.subject.user, call.caller.client.profile);
  const link = await upstream.ready();
  const { name, tools } = upstream;
  return tools && offeringOf(name, parts.catalogs.of(name), tools).byName.has(tool.name)
    ? { upstream, link }
    : undefined;
}

/** After a wait: the call in the present state, unless its App or its tool's definition has changed. */
async function unchanged(parts: Parts, call: ToolCall, found: FoundTool): Promise<ToolCall | undefined> {
  const current = { ...call, state: await parts.core.live.current() };
  const now = findTool(parts, current, call.caller.client.profile, call.name);
  const same =
    now?.tool.digest === found.tool.digest && canonicalJson(now.app.spec) === canonicalJson(found.app.spec);
  return same ? current : undefined;
}

async function forward(parts: Parts, given: ToolCall, found: FoundTool, governed: Governed): Promise<Ending> {
  const app = found.app.metadata.name;
  const { params, ticket } = withoutTicket(given.params);
  const { caller } = given;
  const fingerprint = (): string =>
    parts.core.vault.digest(
      canonicalJson([given.agent.session, found.app.spec, found.tool.digest, governed.digest]),
    );
  let call: ToolCall | undefined = given;
  let outcome: Outcome | undefined;
  let reached: Reached | undefined;
  try {
    // Before the gate too, so that nobody is asked to approve a call that cannot run.
    reached = await reach(parts, call, found);
    if (reached && governed.isGated) {
      outcome =
        (ticket ? await spendTicket(parts.core, ticket, fingerprint()) : undefined) ??
        (await governed.gate());
      if (outcome.effect !== "allow") return governed.refuse(outcome);
      call = await unchanged(parts, given, found);
      if (!call) return governed.obstruct("changed", changedWhileHeld(app), outcome.ref);
      reached = await reach(parts, call, found);
    }
  } catch (error) {
    return governed.obstruct("unavailable", whyUnavailable(app, error), outcome?.ref);
  }
  if (!reached) return governed.obstruct("unknown tool", unknownTool(given.name), outcome?.ref);
  if (caller.cancelled) return governed.obstruct("cancelled", callCancelled(), outcome?.ref);
  if (!(await governed.record(outcome))) return passingRefusal(couldNotAudit());
  if (call.beforeSend) await call.beforeSend();

  const ending = await send(parts, { ...call, params }, found, reached);
  if (!outcome || ending.kind !== "answered" || !asksForInput(ending.answer)) return ending;
  return { ...ending, answer: await withTicket(parts.core, ending.answer, fingerprint(), outcome.ref) };
}

/** A call is sent a second time only when the server's old session certainly never took it. */
async function send(parts: Parts, call: ToolCall, found: FoundTool, first: Reached): Promise<Ending> {
  const { tool, app } = found;
  const params = { ...call.params, name: tool.name };
  const attempt = async ({ upstream, link }: Reached): Promise<Ending> => {
    const { stateless } = link.connection;
    const headers = stateless ? argumentHeaders(tool.mirrored, call.args) : undefined;
    const answer = await upstream.request(link, "tools/call", params, call.caller, headers);
    return { kind: "answered", answer, stateless };
  };
  try {
    return await attempt(first).catch(async (error) => {
      if (!(error instanceof StaleConnection)) throw error;
      const renewed = await reach(parts, call, found);
      return renewed ? attempt(renewed) : { kind: "unknown tool" };
    });
  } catch (error) {
    if (error instanceof UpstreamFailure && error.ran === "unknown") {
      return { kind: "lost", reason: outcomeUnknown(app.metadata.name, error.message) };
    }
    return passingRefusal(whyUnavailable(app.metadata.name, error));
  }
}
