import { isDeepStrictEqual } from "node:util";
import {
  callCancelled,
  changedWhileHeld,
  couldNotAudit,
  outcomeUnknown,
  unknownTool,
} from "@/lib/answers/gateway";
import { canonicalJson } from "@/lib/base/json";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { argumentHeaders } from "@/lib/protocol/mcp/headers";
import { offeringOf } from "../catalog/offering";
import { type FoundTool, findTool } from "../catalog/visible";
import type { Parts } from "../parts";
import { asksForInput } from "../translate";

import type { Link } from "../upstream/link";
import { StaleConnection, UpstreamFailure } from "../upstream/transport";
import type { Upstream } from "../upstream/upstream";
import { spendTicket, withoutTicket, withTicket } from "./continuation";
import type { Governed } from "./govern";
import { withDistinctId } from "./tasks";
import { type Ending, passingRefusal, type ToolCall, whyUnavailable } from "./tool-call";

interface Reached {
  upstream: Upstream;
  link: Link;
}

/** The running server, provided that it offers the very definition that the caller was shown. */
async function reach(parts: Parts, call: ToolCall, { app, tool }: FoundTool): Promise<Reached | undefined> {
  const upstream = await parts.pool.get(call.state, app, call.agent.subject.user, call.caller.client);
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
  const same = now?.tool.digest === found.tool.digest && isDeepStrictEqual(now.app.spec, found.app.spec);
  return same ? current : undefined;
}

/** Takes a call that policy allows through any gate and the audit, to its server. */
export async function forward(
  parts: Parts,
  given: ToolCall,
  found: FoundTool,
  governed: Governed,
): Promise<Ending> {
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

  const ending = await send(parts, ticket ? { ...call, params } : call, found, reached);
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
    if (call.params.task === undefined) return { kind: "answered", answer, stateless };
    return { kind: "answered", answer: withDistinctId(parts, link.connection, answer), stateless };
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
