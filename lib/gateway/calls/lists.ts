import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { type JsonObject, stringifyJson } from "@/lib/base/json";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import { namesAtGateway } from "../catalog/names";
import { accessAt, toolListText } from "../catalog/visible";
import { orAfter } from "../or-after";
import type { ClientRequest, Parts } from "../parts";
import { STATELESS } from "../profile";
import { ownResult } from "../translate";
import { drain } from "../upstream/handshake";
import { RefusedRequest } from "../upstream/transport";
import { failureOf, upstreamFor } from "./relay";

const LISTS = {
  prompts: { method: "prompts/list", kind: "prompts", key: "name" },
  resources: { method: "resources/list", kind: "resources", key: "uri" },
  resourceTemplates: { method: "resources/templates/list", kind: "resources", key: "uriTemplate" },
} as const;

export type ListField = keyof typeof LISTS;

/** How long a merged list of prompts or resources waits for any one server. */
const MERGE_WAIT_MS = 3000;
const LATE_LIST_MS = 10 * 60_000;
/** How long a tool list waits for a running server that has just said that its tools changed. */
const SETTLE_WAIT_MS = 200;
/** A tool list makes a running server's tools be read again, in the background, this often at most. */
const RECHECK_MS = 5000;

export async function listTools(parts: Parts, request: ClientRequest): Promise<Answer> {
  const { agent, state, caller, method, stateless } = request;
  const running = [...accessAt(request).keys()].flatMap((name) => {
    const app = state.config.documents.App.get(name);
    const upstream = app && parts.pool.peek(app, agent.subject.user, caller.client.profile);
    return upstream?.link ? upstream : [];
  });
  const settling = running.flatMap(({ settling }) => settling ?? []);
  if (settling.length > 0) await orAfter(SETTLE_WAIT_MS, Promise.allSettled(settling));
  for (const upstream of running) if (Date.now() - upstream.listedAt > RECHECK_MS) void upstream.recheck();
  return ownResult(method, { tools: toolListText(parts, request, caller.client.profile) }, stateless);
}

/** What one App lists now for this user, of what the user's roles reach. */
export async function listOf(
  parts: Parts,
  request: ClientRequest,
  app: string,
  field: ListField,
): Promise<JsonObject[]> {
  const { method, kind, key } = LISTS[field];
  const grants = accessAt(request).get(app)?.[kind];
  if (!grants || !parts.catalogs.of(app).greeting?.capabilities[kind]) return [];
  const upstream = await upstreamFor(parts, request, app);
  const items = await drain(
    method,
    field,
    async (params) => (await upstream.send(method, params)).answer,
  ).catch((error) => {
    // Many servers with resources have no list of templates.
    if (error instanceof RefusedRequest && field === "resourceTemplates") return [];
    throw error;
  });
  return items.filter((item) => typeof item[key] === "string" && grants(item[key]));
}

/** The last list of a server that was too slow for a merged one, by user, App and kind. */
const lateLists = new LRUCache<string, JsonObject[]>({
  maxSize: 100_000,
  sizeCalculation: ({ length }) => length + 1,
  ttl: LATE_LIST_MS,
});

/**
 * The same at `/mcp`, which no server holds up. A slow one's list is as it was last seen, and clients hear
 * when that turns out to be out of date.
 */
export async function listOrNone(
  parts: Parts,
  request: ClientRequest,
  app: string,
  field: ListField,
): Promise<JsonObject[]> {
  const { kind, key } = LISTS[field];
  const { user } = request.agent.subject;
  const place = `${user} ${app} ${field}`;
  const listing = listOf(parts, request, app, field).catch(() => []);
  const items = await orAfter(MERGE_WAIT_MS, listing);
  if (items) {
    lateLists.delete(place);
    return items;
  }
  const grants = accessAt(request).get(app)?.[kind];
  const given = lateLists.get(place)?.filter((item) => grants?.(String(item[key]))) ?? [];
  void listing.then((late) => {
    lateLists.set(place, late);
    if (isDeepStrictEqual(late, given)) return;
    const changed = `notifications/${kind}/list_changed`;
    if (!request.stateless) return parts.clients.tell(request.caller.client.key, changed);
    // Nothing ties a stateless client's request to its stream.
    for (const { agent, client, send } of parts.clients.listeners.values()) {
      if (agent.subject.user === user && client.profile === STATELESS) send(changed);
    }
  });
  return given;
}

function renamed(app: string, prompts: JsonObject[]): JsonObject[] {
  const names = namesAtGateway(
    app,
    prompts.map(({ name }) => String(name)),
  );
  return prompts.map((prompt) => ({ ...prompt, name: names.get(String(prompt.name)) }));
}

export async function list(parts: Parts, request: ClientRequest, field: ListField): Promise<Answer> {
  const { app, method, stateless } = request;
  const answer = (items: JsonObject[]): Answer =>
    ownResult(method, { [field]: stringifyJson(items) }, stateless);
  if (app !== undefined)
    return listOf(parts, request, app, field).then(answer, (error) => failureOf(app, error));
  const lists = [...accessAt(request).keys()].map(async (name) => {
    const items = await listOrNone(parts, request, name, field);
    return field === "prompts" ? renamed(name, items) : items;
  });
  return answer((await Promise.all(lists)).flat());
}
