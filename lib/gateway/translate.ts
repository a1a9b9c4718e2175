import { needsNewerClient } from "@/lib/answers/gateway";
import { isObject, type JsonObject, stringifyJson } from "@/lib/base/json";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import { joinMembers, type RawMembers, rawMembers } from "@/lib/protocol/mcp/raw";
import { META, STATELESS_REVISION } from "@/lib/protocol/mcp/revisions";
import packageJson from "@/package.json";

/** All that differs between the revisions with sessions and the stateless one. The rest is relayed. */

export const GATEWAY_INFO = { name: "countersign", title: "Countersign", version: packageJson.version };

const ENVELOPE: readonly string[] = [META.version, META.capabilities, META.clientInfo, META.logLevel];

/** The gateway does not relay its methods, so a server that answered with such a task could never be asked again. */
const TASKS_EXTENSION = "io.modelcontextprotocol/tasks";

function relayedOf({ roots, extensions, ...others }: JsonObject, withRoots: boolean): JsonObject {
  return {
    ...others,
    roots: withRoots ? roots : undefined,
    extensions: isObject(extensions) ? { ...extensions, [TASKS_EXTENSION]: undefined } : undefined,
  };
}

/** A request's params for this server. Progress is asked for under the gateway's own token. */
export function paramsForServer(
  params: JsonObject,
  stateless: boolean,
  progressToken: number,
  logLevel?: string,
  withRoots = false,
): JsonObject {
  if (!stateless && params._meta === undefined) return params;
  const given = isObject(params._meta) ? params._meta : {};
  const meta = Object.fromEntries(Object.entries(given).filter(([key]) => !ENVELOPE.includes(key)));
  if (meta.progressToken !== undefined) meta.progressToken = progressToken;
  if (!stateless) {
    const onlyEnvelope = Object.keys(meta).length === 0 && META.version in given;
    return { ...params, _meta: onlyEnvelope ? undefined : meta };
  }
  const capabilities = given[META.capabilities];
  const envelope = {
    [META.version]: STATELESS_REVISION,
    [META.capabilities]: isObject(capabilities) ? relayedOf(capabilities, withRoots) : {},
    [META.clientInfo]: given[META.clientInfo] ?? GATEWAY_INFO,
    [META.logLevel]: logLevel,
  };
  return { ...params, _meta: { ...meta, ...envelope } };
}

/** Before the stateless revision, structured output is always an object. */
export function toolForClient(tool: JsonObject, stateless: boolean): JsonObject {
  const { outputSchema } = tool;
  if (stateless || !isObject(outputSchema) || outputSchema.type === "object") return tool;
  return { ...tool, outputSchema: undefined };
}

const CACHEABLE = /^server\/discover$|\/list$|^resources\/read$/;

function toStateless(method: string, members: RawMembers, fromStateless: boolean): void {
  if (!fromStateless || !members.has("resultType")) members.set("resultType", '"complete"');
  if (!CACHEABLE.test(method) || members.get("resultType") !== '"complete"') return;
  // What one user may see is not for a shared cache.
  members.set("cacheScope", '"private"').set("ttlMs", members.get("ttlMs") ?? "0");
}

function toSession(members: RawMembers): void {
  for (const key of ["resultType", "cacheScope", "ttlMs"]) members.delete(key);
  if (!members.get("structuredContent")?.startsWith("{")) members.delete("structuredContent");
  const meta = rawMembers(members.get("_meta") ?? "");
  for (const key of [META.serverInfo, META.serverInfo.replace("/", "\\/")]) meta?.delete(key);
  if (meta?.size) members.set("_meta", joinMembers(meta));
  else members.delete("_meta");
}

export const asksForInput = ({ kind, json }: Answer): boolean =>
  kind === "result" &&
  json.includes("input_required") &&
  rawMembers(json)?.get("resultType") === '"input_required"';

/** A server's answer as this client's revision has it. */
export function answerForClient(method: string, answer: Answer, from: boolean, to: boolean): Answer {
  if (answer.kind === "error" || (!from && !to)) return answer;
  if (!to && asksForInput(answer)) return failure(RPC_ERROR.internal, needsNewerClient());
  const members = rawMembers(answer.json) ?? new Map();
  if (to) toStateless(method, members, from);
  else toSession(members);
  return { kind: "result", json: joinMembers(members) };
}

/** A result that the gateway makes itself, from its members' JSON text. */
export function ownResult(
  method: string,
  fields: Record<string, string | undefined>,
  stateless: boolean,
): Answer {
  const members: RawMembers = new Map();
  for (const [key, json] of Object.entries(fields)) if (json !== undefined) members.set(key, json);
  if (stateless) toStateless(method, members, false);
  return { kind: "result", json: joinMembers(members) };
}

export const asJson = (value: unknown): string | undefined =>
  value === undefined ? undefined : stringifyJson(value);
