import { badMessage } from "@/lib/answers/gateway";
import { messageOf } from "@/lib/base/errors";
import { ExactNumber, isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { decodeHeader, routingHeaders } from "@/lib/protocol/mcp/headers";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import { isSessionRevision, META, SESSION_REVISIONS, STATELESS_REVISION } from "@/lib/protocol/mcp/revisions";

import { foldCase } from "../calls/look-alikes";

/** An `id` is JSON text, so that it goes back exactly as it came. */
export type Message =
  | { kind: "request"; id: string; method: string; params: JsonObject; meta: JsonObject; stateless: boolean }
  | { kind: "notification"; method: string; params: JsonObject }
  | { kind: "response"; id: string; answer: Answer }
  | { kind: "invalid"; id: string; answer: Answer };

type HeaderReader = (name: string) => string | null;

const invalid = (id: string, code: number, cause: string, data?: unknown): Message => ({
  kind: "invalid",
  id,
  answer: failure(code, badMessage(cause), data),
});

export const headerMismatch = (name: string): Answer =>
  failure(RPC_ERROR.headerMismatch, badMessage(`the header ${name} does not agree with the body`));

const DECIDED_FIELDS = new Set(["name", "arguments", "uri", "ref", "_meta", "task", "inputResponses"]);
const FOLDED_FIELDS = new Set([...DECIDED_FIELDS].map(foldCase));

const disguisedField = (params: JsonObject): string | undefined =>
  Object.keys(params).find((key) => !DECIDED_FIELDS.has(key) && FOLDED_FIELDS.has(foldCase(key)));

function readRequest(id: string, method: string, params: JsonObject, header: HeaderReader): Message {
  const meta = params._meta ?? {};
  if (!isObject(meta)) return invalid(id, RPC_ERROR.invalidParams, "_meta must be an object");
  const disguised = disguisedField(params);
  if (disguised)
    return invalid(id, RPC_ERROR.invalidParams, `the key ${disguised} has the wrong letter case`);

  const declared = header("mcp-protocol-version");
  const claimed = meta[META.version];
  const stateless = method !== "initialize" && (claimed !== undefined || declared === STATELESS_REVISION);
  const mismatch = (name: string): Message => ({ kind: "invalid", id, answer: headerMismatch(name) });
  if (stateless && declared !== claimed) return mismatch("mcp-protocol-version");
  if (method !== "initialize" && declared !== null) {
    if (stateless ? declared !== STATELESS_REVISION : !isSessionRevision(declared)) {
      const data = { requested: declared, supported: [STATELESS_REVISION, ...SESSION_REVISIONS] };
      return invalid(id, RPC_ERROR.unsupportedVersion, `the MCP revision ${declared} is not supported`, data);
    }
  }
  if (stateless && !isObject(meta[META.capabilities])) {
    return invalid(id, RPC_ERROR.invalidParams, `_meta needs ${META.capabilities}`);
  }
  // The headers are optional with a session, but something in front of the gateway may have believed them.
  if (stateless || header("mcp-method") !== null || header("mcp-name") !== null) {
    for (const [name, due] of Object.entries(routingHeaders(method, params))) {
      const sent = header(name);
      if (sent === null ? stateless : decodeHeader(sent) !== decodeHeader(due)) return mismatch(name);
    }
  }
  return { kind: "request", id, method, params, meta, stateless };
}

export function readMessage(body: string, header: HeaderReader): Message {
  let message: unknown;
  try {
    message = parseJson(body);
  } catch (error) {
    return invalid("null", RPC_ERROR.parse, messageOf(error));
  }
  if (!isObject(message)) {
    const cause = Array.isArray(message) ? "batches are not part of MCP" : "a message is a JSON object";
    return invalid("null", RPC_ERROR.invalidRequest, cause);
  }
  const { id: given, method, params = {} } = message;
  const hasId = typeof given === "string" || typeof given === "number" || given instanceof ExactNumber;
  const id = hasId ? stringifyJson(given) : "null";
  const malformed = (cause: string): Message => invalid(id, RPC_ERROR.invalidRequest, cause);
  if (message.jsonrpc !== "2.0") return malformed('jsonrpc must be "2.0"');
  if (given !== undefined && !hasId) return malformed("id must be a string or a number");
  if (method === undefined) {
    const kind = isObject(message.error) ? "error" : "result";
    if (!hasId || !isObject(message[kind])) return malformed("it has no method");
    return { kind: "response", id, answer: { kind, json: stringifyJson(message[kind]) } };
  }
  if (typeof method !== "string") return malformed("method must be a string");
  if (!isObject(params)) return malformed("params must be an object");
  if (hasId) return readRequest(id, method, params, header);
  return method.startsWith("notifications/")
    ? { kind: "notification", method, params }
    : malformed("a request needs an id");
}
