import { type JsonObject, stringifyJson } from "@/lib/base/json";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import { namesAtGateway } from "../catalog/names";
import { accessAt, toolListText } from "../catalog/visible";
import { orAfter } from "../or-after";
import type { ClientRequest, Parts } from "../parts";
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

/** The same at `/mcp`, where a slow or dead server is left out. */
export async function listOrNone(
  parts: Parts,
  request: ClientRequest,
  app: string,
  field: ListField,
): Promise<JsonObject[]> {
  const published = request.state.config.documents.App.get(app);
  const { client } = request.caller;
  const wasRunning =
    published && parts.pool.peek(published, request.agent.subject.user, client.profile)?.link;
  const listing = listOf(parts, request, app, field).catch(() => []);
  const items = await orAfter(MERGE_WAIT_MS, listing);
  if (items) return items;
  // It was only slow to start, so the client will get it by asking again.
  const changed = `notifications/${LISTS[field].kind}/list_changed`;
  if (!wasRunning) void listing.then(({ length }) => length > 0 && parts.clients.tell(client.key, changed));
  return [];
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
