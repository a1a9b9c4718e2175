import { couldNotAudit, outcomeUnknown, rateLimited } from "@/lib/answers/gateway";
import { canonicalJson, type JsonObject } from "@/lib/base/json";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import type { ClientRequest, Parts } from "../parts";
import { recordable } from "../recordable";
import { answerForClient } from "../translate";
import { UpstreamFailure } from "../upstream/transport";
import type { Upstream } from "../upstream/upstream";
import { whyUnavailable } from "./tool-call";

/** Requests for prompts and resources, which access rows alone decide. */

/** What the audit keeps of one. */
export interface Use {
  kind:
    | "prompt.requested"
    | "resource.read"
    | "resource.subscribed"
    | "completion.requested"
    | "task.read"
    | "task.cancelled";
  app?: string;
  /** A prompt's name, a resource's URI or a task's id. */
  name: string;
  /** The tool whose call began the task. */
  tool?: string;
}

export async function upstreamFor({ pool }: Parts, request: ClientRequest, name: string): Promise<Upstream> {
  const { state, agent, caller } = request;
  const app = state.config.documents.App.get(name);
  if (!app) throw new UpstreamFailure("it is no longer published", "no");
  return pool.get(state, app, agent.subject.user, caller.client);
}

/** A use with a `reason` was denied. Says whether the record is durable. */
export function recordUse(
  { core }: Parts,
  request: ClientRequest,
  use: Use,
  reason?: string,
): Promise<boolean> {
  const { agent, params } = request;
  const digest = core.vault.digest(canonicalJson({ ...params, _meta: undefined }));
  return core.audit
    .record({
      kind: use.kind,
      user: agent.subject.user,
      session: agent.session,
      machine: agent.machine,
      source: "gateway",
      target: use.app ?? request.app,
      effect: reason ? "deny" : "allow",
      details: {
        name: recordable(core, use.name),
        toolName: use.tool,
        reason: recordable(core, reason),
        digest,
      },
    })
    .then(
      () => true,
      () => false,
    );
}

export function failureOf(app: string, error: unknown): Answer {
  const lost = error instanceof UpstreamFailure && error.ran === "unknown";
  return failure(RPC_ERROR.internal, lost ? outcomeUnknown(app, error.message) : whyUnavailable(app, error));
}

/** Sends a request on as it is. */
export async function pass(
  parts: Parts,
  request: ClientRequest,
  app: string,
  params: JsonObject,
): Promise<Answer> {
  const { method, caller, stateless } = request;
  try {
    const { answer, link } = await (await upstreamFor(parts, request, app)).send(method, params, caller);
    return answerForClient(method, answer, link.connection.stateless, stateless);
  } catch (error) {
    return failureOf(app, error);
  }
}

/** Counts and records a granted use. Returns the answer if it must not go ahead. */
export async function admit(
  parts: Parts,
  request: ClientRequest,
  use: Use & { app: string },
): Promise<Answer | undefined> {
  const app = request.state.config.documents.App.get(use.app);
  const limited = app && !parts.limiter.admits(app, request.agent.subject.user);
  const reason = limited ? rateLimited(use.app, app.spec.limits.rps ?? 0) : undefined;
  const recorded = await recordUse(parts, request, use, reason);
  return reason || !recorded ? failure(RPC_ERROR.internal, reason ?? couldNotAudit()) : undefined;
}
