import { isObject, type JsonObject } from "@/lib/base/json";
import { failure, RPC_ERROR, responseText, result } from "@/lib/protocol/mcp/jsonrpc";
import { rawMembers } from "@/lib/protocol/mcp/raw";
import { META } from "@/lib/protocol/mcp/revisions";

/** What the bridge reads of a client's message. The text is sent on as it came, and judged by the gateway. */
export interface Outbound {
  line: string;
  /** JSON text. Set for a request. */
  id?: string;
  method: string;
  params: JsonObject;
  /** The revision that a stateless request claims. */
  version?: string;
}

export function outboundOf(line: string): Outbound {
  try {
    const { method, params: given } = JSON.parse(line);
    const params = isObject(given) ? given : {};
    const version = isObject(params._meta) ? params._meta[META.version] : undefined;
    if (typeof method !== "string") return { line, method: "", params };
    const id = rawMembers(line)?.get("id");
    return {
      line,
      id,
      method,
      params,
      version: typeof version === "string" ? encodeURI(version) : undefined,
    };
  } catch {
    return { line, method: "", params: {} };
  }
}

export const cancelledId = (line: string): string =>
  rawMembers(rawMembers(line)?.get("params") ?? "")?.get("requestId") ?? "";

/** A model reads a tool error, while a JSON-RPC error may never reach it. */
export function refusalText({ method, params, version }: Outbound, id: string, reason: string): string {
  const toolError = {
    content: [{ type: "text", text: reason }],
    isError: true,
    resultType: version && "complete",
  };
  const readsResult = method === "tools/call" && params.task === undefined;
  return responseText(id, readsResult ? result(toolError) : failure(RPC_ERROR.internal, reason));
}
