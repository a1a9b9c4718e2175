import { LRUCache } from "lru-cache";
import { DATABASE_OUT_OF_REACH } from "@/lib/answers/approvals";
import { badMessage, couldNotAudit, gatewayFailed, unknownServer } from "@/lib/answers/gateway";
import { HTTP_STATUS, isRefusal } from "@/lib/base/errors";
import { bearerOf, type Endpoint, readBody } from "@/lib/base/http";
import { isObject, stringifyJson } from "@/lib/base/json";
import type { LiveState } from "@/lib/live/live";
import { type Answer, failure, RPC_ERROR, toolError } from "@/lib/protocol/mcp/jsonrpc";
import {
  isSessionRevision,
  LOG_LEVELS,
  META,
  SESSION_REVISIONS,
  STATELESS_REVISION,
} from "@/lib/protocol/mcp/revisions";
import { authenticateAgent } from "@/lib/sessions/authenticate";
import type { Agent } from "@/lib/sessions/standing";
import type { Client } from "../caller";
import { wouldBeGated } from "../calls/govern";
import { accessAt } from "../catalog/visible";
import type { Parts, Viewpoint } from "../parts";
import { profileOf, STATELESS } from "../profile";
import { answerForClient, asJson, ownResult } from "../translate";
import { newSessionId } from "./clients";
import { greetingAt } from "./greeting";
import { listenStream, sessionStream } from "./listen";
import { type Message, readMessage } from "./message";
import { answerRequest } from "./methods";
import { newsIn } from "./news";
import { jsonResponse, Reply } from "./reply";

type RequestMessage = Message & { kind: "request" };

const PATH = /^https?:\/\/[^/]+\/mcp(?:\/([^?]*?))?\/?(?:\?|$)/;

const empty = (status: number): Response => new Response(null, { status });
const refuse = (status: number, message: string, id = "null", headers?: object): Response =>
  jsonResponse(id, failure(RPC_ERROR.invalidRequest, message), status, headers);
const unknownSession = (): Response =>
  refuse(404, badMessage("this gateway gave out no such Mcp-Session-Id"));

function greet(parts: Parts, at: Viewpoint, { id, method, params, stateless }: RequestMessage): Response {
  if (at.app !== undefined && accessAt(at).size === 0) return refuse(404, unknownServer(at.app), id);
  const { info, capabilities, instructions } = greetingAt(parts, at, stateless);
  const fields = { capabilities: stringifyJson(capabilities), instructions: asJson(instructions) };
  if (stateless) {
    const own = {
      supportedVersions: asJson([STATELESS_REVISION]),
      _meta: asJson({ [META.serverInfo]: info }),
    };
    return jsonResponse(id, ownResult(method, { ...own, ...fields }, true));
  }
  const version = isSessionRevision(params.protocolVersion) ? params.protocolVersion : SESSION_REVISIONS[0];
  const answer = ownResult(
    method,
    { protocolVersion: asJson(version), serverInfo: asJson(info), ...fields },
    false,
  );
  return jsonResponse(id, answer, 200, { "mcp-session-id": newSessionId(profileOf(params.capabilities)) });
}

function statelessClient({ agent }: Viewpoint, { meta }: RequestMessage): Client {
  const level = meta[META.logLevel];
  const logLevel = LOG_LEVELS.includes(level) ? String(level) : undefined;
  return { key: `${agent.subject.user} ${agent.session} stateless`, profile: STATELESS, logLevel };
}

function serveRequest(
  parts: Parts,
  at: Viewpoint,
  request: Request,
  message: RequestMessage,
): Response | Promise<Response> {
  const { id, method, params, meta, stateless } = message;
  const { agent, state, app } = at;
  const header = (name: string): string | null => request.headers.get(name);
  if (method === (stateless ? "server/discover" : "initialize")) return greet(parts, at, message);
  if (stateless && method === "subscriptions/listen") {
    return listenStream(parts, { ...at, method, params, stateless, header }, id, request.signal);
  }
  const client = stateless
    ? statelessClient(at, message)
    : parts.clients.withSession(agent, header("mcp-session-id"));
  if (!client) return unknownSession();

  const caller = new Reply(parts.clients, client, id, meta.progressToken, request);
  answerRequest(parts, { agent, state, app, method, params, stateless, caller, header }).then(
    (answer) => caller.finish(answer),
    (err) => {
      parts.core.log.error({ err, method }, "A gateway request failed");
      caller.finish(denial(message, gatewayFailed()));
    },
  );
  return caller.response;
}

/** A model reads a tool error, while a JSON-RPC error may never reach it. */
function denial({ method, params, stateless }: RequestMessage, reason: string): Answer {
  return method === "tools/call" && params.task === undefined
    ? answerForClient(method, toolError(reason), false, stateless)
    : failure(RPC_ERROR.internal, reason);
}

async function serve(parts: Parts, at: Viewpoint, request: Request): Promise<Response> {
  const { clients } = parts;
  const header = (name: string): string | null => request.headers.get(name);
  const message = request.method === "POST" ? readMessage(await readBody(request), header) : undefined;
  if (message?.kind === "request") return serveRequest(parts, at, request, message);
  if (message?.kind === "invalid") return jsonResponse(message.id, message.answer, 400);

  const client = clients.withSession(at.agent, header("mcp-session-id"));
  if (!client) return unknownSession();
  if (!message) {
    if (header("mcp-session-id") === null)
      return new Response(null, { status: 405, headers: { allow: "POST" } });
    if (request.method === "GET") return sessionStream(parts, at, client);
    clients.deliver({ kind: "news", client: client.key, news: { kind: "ended" } });
    return empty(200);
  }
  if (message.kind === "response") {
    clients.deliver({ kind: "answer", client: client.key, id: message.id, answer: message.answer });
  } else if (message.method === "notifications/cancelled") {
    clients.deliver({ kind: "cancel", client: client.key, id: stringifyJson(message.params.requestId) });
  } else {
    const news = newsIn(message.method, message.params);
    if (news) clients.deliver({ kind: "news", client: client.key, news });
  }
  return empty(202);
}

/** Without its database the gateway runs nothing. What it last knew only chooses the words. */
async function withoutDatabase(parts: Parts, request: Request, last?: Viewpoint): Promise<Response> {
  const message = readMessage(await readBody(request), (name) => request.headers.get(name));
  if (message.kind !== "request") return refuse(503, couldNotAudit());
  const { name, arguments: args } = message.params;
  const gated =
    last && typeof name === "string" && wouldBeGated(parts, last, name, isObject(args) ? args : {});
  const answer = denial(message, gated ? DATABASE_OUT_OF_REACH : couldNotAudit());
  return jsonResponse(message.id, answer, message.method === "tools/call" ? 200 : 503);
}

/** `/mcp` and `/mcp/<app>`. */
export function mcpEndpoint(parts: Parts): Endpoint {
  const { core, catalogs } = parts;
  const lastSeen = new LRUCache<string, Agent>({ max: 20_000 });
  let lastState: LiveState | undefined;

  return async (request) => {
    const app = PATH.exec(request.url)?.[1] || undefined;
    const bearer = bearerOf(request);
    let at: Viewpoint;
    try {
      at = { agent: await authenticateAgent(core, bearer), state: await core.live.current(), app };
    } catch (error) {
      if (!isRefusal(error) || error.code === "SERVICE_UNAVAILABLE") {
        const agent = lastSeen.get(bearer ?? "");
        return withoutDatabase(parts, request, agent && lastState && { agent, state: lastState, app });
      }
      const challenge = error.code === "UNAUTHORIZED" ? { "www-authenticate": "Bearer" } : undefined;
      return refuse(HTTP_STATUS[error.code], `Straza: ${error.message}`, "null", challenge);
    }
    lastSeen.set(bearer ?? "", at.agent);
    lastState = at.state;
    await catalogs.loaded;
    return serve(parts, at, request).catch((error) => {
      if (!isRefusal(error)) throw error;
      return refuse(HTTP_STATUS[error.code], `Straza: ${error.message}`);
    });
  };
}
