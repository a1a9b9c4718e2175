import { badMessage, unknownTool } from "@/lib/answers/gateway";
import { isObject } from "@/lib/base/json";
import { type Answer, failure, RPC_ERROR, result, toolError } from "@/lib/protocol/mcp/jsonrpc";
import { LOG_LEVELS } from "@/lib/protocol/mcp/revisions";
import { callTool } from "../calls/call-tool";
import { complete, getPrompt, readResource } from "../calls/content";
import { list, listTools } from "../calls/lists";
import { subscribe } from "../calls/subscribe";
import { asksForTask, followTask, listTasks } from "../calls/tasks";
import type { ClientRequest, Parts } from "../parts";
import { answerForClient } from "../translate";
import { headerMismatch } from "./message";

type Method = (parts: Parts, request: ClientRequest) => Answer | Promise<Answer>;

const invalidParams = (cause: string): Answer => failure(RPC_ERROR.invalidParams, badMessage(cause));
const methodNotFound = (): Answer => failure(RPC_ERROR.methodNotFound, "Method not found");

async function call(parts: Parts, request: ClientRequest): Promise<Answer> {
  const { agent, state, app, caller, method, stateless } = request;
  const { name, arguments: args } = request.params;
  if (typeof name !== "string") return invalidParams("tools/call needs a name, as a string");
  if (args !== undefined && !isObject(args)) return invalidParams("arguments must be an object");
  const { params } = request;
  const asTask = params.task !== undefined && asksForTask(parts, request);
  if (params.task !== undefined && !asTask) params.task = undefined;

  const header = stateless ? request.header : undefined;
  const ending = await callTool(parts, {
    agent,
    state,
    app,
    name,
    args,
    params,
    caller,
    header,
    source: "gateway",
  });
  switch (ending.kind) {
    case "answered":
      return answerForClient(method, ending.answer, ending.stateless, stateless);
    case "unknown tool":
      return failure(RPC_ERROR.invalidParams, unknownTool(name));
    case "header mismatch":
      return headerMismatch(ending.header);
    default: {
      const reason = ending.kind === "lost" ? ending.reason : ending.outcome.reason;
      // A client that expects a task cannot read a tool error, and would lose the reason.
      if (asTask) return failure(RPC_ERROR.internal, reason);
      return answerForClient(method, toolError(reason), false, stateless);
    }
  }
}

function setLevel({ clients }: Parts, { params: { level }, caller }: ClientRequest): Answer {
  if (!LOG_LEVELS.includes(level)) return invalidParams(`level must be one of ${LOG_LEVELS.join(", ")}`);
  clients.deliver({ kind: "level", client: caller.client.key, level: String(level) });
  return result({});
}

function leaveResource({ clients }: Parts, { params, caller }: ClientRequest): Answer {
  if (typeof params.uri !== "string") return invalidParams("resources/unsubscribe needs a uri, as a string");
  clients.deliver({
    kind: "news",
    client: caller.client.key,
    news: { kind: "unsubscribed", uri: params.uri },
  });
  return result({});
}

const SHARED: [string, Method][] = [
  ["tools/call", call],
  ["tools/list", listTools],
  ["prompts/list", (parts, request) => list(parts, request, "prompts")],
  ["prompts/get", getPrompt],
  ["resources/list", (parts, request) => list(parts, request, "resources")],
  ["resources/templates/list", (parts, request) => list(parts, request, "resourceTemplates")],
  ["resources/read", readResource],
  ["completion/complete", complete],
];

const STATELESS_METHODS = new Map(SHARED);

const SESSION_METHODS = new Map<string, Method>([
  ...SHARED,
  ["ping", () => result({})],
  ["logging/setLevel", setLevel],
  ["resources/subscribe", (parts, request) => subscribe(parts, request, request.params.uri)],
  ["resources/unsubscribe", leaveResource],
  ["tasks/get", followTask],
  ["tasks/result", followTask],
  ["tasks/cancel", followTask],
  ["tasks/list", listTasks],
]);

/** Only these methods reach a server. Any other could be a way round the rules. */
export async function answerRequest(parts: Parts, request: ClientRequest): Promise<Answer> {
  const method = (request.stateless ? STATELESS_METHODS : SESSION_METHODS).get(request.method);
  return (method ?? methodNotFound)(parts, request);
}
