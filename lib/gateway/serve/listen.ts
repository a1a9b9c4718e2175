import { randomUUID } from "node:crypto";
import { tooManyStreams } from "@/lib/answers/gateway";
import { Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { notificationText, requestText, responseText } from "@/lib/protocol/mcp/jsonrpc";
import { META } from "@/lib/protocol/mcp/revisions";
import { type Client, wantsLog } from "../caller";
import { pastSubscriptionLimit, subscribe, unsubscribe } from "../calls/subscribe";
import type { ClientRequest, Parts, Viewpoint } from "../parts";
import { STATELESS } from "../profile";
import { unattended } from "../unattended";
import { listDigests } from "./changes";
import type { Listener } from "./clients";
import { jsonResponse } from "./reply";
import { EventStream } from "./stream";

function refusePastLimit({ clients }: Parts, { agent }: Viewpoint, client: Client): void {
  let others = 0;
  for (const listener of clients.listeners.values()) {
    if (listener.agent.subject.user === agent.subject.user && listener.client.key !== client.key) others++;
  }
  if (others >= LIMITS.streamsPerUser)
    throw new Refusal("TOO_MANY_REQUESTS", tooManyStreams(LIMITS.streamsPerUser));
}

/** Keeps a listener for as long as its stream is open. A client has one, so a new one replaces the old. */
function open(
  parts: Parts,
  at: Viewpoint,
  client: Client,
  behave: (stream: EventStream) => Pick<Listener, "send" | "end">,
  onEnd?: () => void,
): EventStream {
  refusePastLimit(parts, at, client);
  const { listeners } = parts.clients;
  const stream = new EventStream(() => {
    if (listeners.get(client.key) === listener) listeners.delete(client.key);
    onEnd?.();
  });
  const seen = listDigests(parts, at, client.profile);
  const listener: Listener = { client, agent: at.agent, app: at.app, seen, ...behave(stream) };
  listeners.get(client.key)?.end();
  listeners.set(client.key, listener);
  return stream;
}

/** The GET stream of a session. */
export function sessionStream(parts: Parts, at: Viewpoint, client: Client): Response {
  return open(parts, at, client, (stream) => ({
    send(method, params, id) {
      if (method === "notifications/message" && !wantsLog(client, params?.level)) return;
      const json = params && stringifyJson(params);
      stream.send(id ? requestText(id, method, json) : notificationText(method, json));
    },
    end: () => stream.end(),
  })).response;
}

const FILTERS = new Map([
  ["notifications/tools/list_changed", "toolsListChanged"],
  ["notifications/prompts/list_changed", "promptsListChanged"],
  ["notifications/resources/list_changed", "resourcesListChanged"],
  ["notifications/resources/updated", "resourceSubscriptions"],
]);

/** `subscriptions/listen`, which in the stateless revision carries only what it asked for. */
export async function listenStream(
  parts: Parts,
  given: Omit<ClientRequest, "caller">,
  id: string,
  signal: AbortSignal,
): Promise<Response> {
  const client = { key: `${given.agent.subject.user} ${randomUUID()}`, profile: STATELESS };
  const request = { ...given, caller: { ...unattended(signal), client } };
  const asked = isObject(given.params.notifications) ? given.params.notifications : {};
  const wanted = Array.isArray(asked.resourceSubscriptions) ? asked.resourceSubscriptions : [];
  if (wanted.length > LIMITS.subscriptionsPerUser) return jsonResponse(id, pastSubscriptionLimit(), 429);

  const stamp = { [META.subscription]: parseJson(id) };
  const stamped = (fields: JsonObject = {}): string =>
    stringifyJson({ ...fields, _meta: { ...(isObject(fields._meta) && fields._meta), ...stamp } });
  // Nothing is granted, and so nothing is sent, before the acknowledgement.
  const granted: JsonObject = {};
  const stream = open(
    parts,
    given,
    client,
    (stream) => ({
      send: (method, params) =>
        granted[FILTERS.get(method) ?? ""] && stream.send(notificationText(method, stamped(params))),
      end: () => stream.end(responseText(id, { kind: "result", json: stamped({ resultType: "complete" }) })),
    }),
    () => unsubscribe(parts, client.key),
  );
  const answers = await Promise.all(wanted.map((uri) => subscribe(parts, request, uri))).catch((error) => {
    stream.end();
    throw error;
  });
  const refusal = pastSubscriptionLimit();
  const isPastLimit = answers.some(({ json }) => json === refusal.json);
  if (isPastLimit || signal.aborted) stream.end();
  // A stream that ended meanwhile has left behind what was subscribed to after that.
  if (!parts.clients.listeners.has(client.key)) void unsubscribe(parts, client.key);
  if (isPastLimit) return jsonResponse(id, refusal, 429);

  const uris = wanted.filter((_, index) => answers[index]?.kind === "result");
  for (const name of FILTERS.values()) granted[name] = asked[name] === true || undefined;
  granted.resourceSubscriptions = uris.length > 0 ? uris : undefined;
  stream.send(
    notificationText("notifications/subscriptions/acknowledged", stamped({ notifications: granted })),
  );
  return stream.response;
}
