import { randomUUID } from "node:crypto";
import { isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { notificationText, responseText } from "@/lib/protocol/mcp/jsonrpc";
import { META } from "@/lib/protocol/mcp/revisions";
import { type Client, wantsLog } from "../caller";
import { subscribe, unsubscribe } from "../calls/content";
import type { ClientRequest, Parts, Viewpoint } from "../parts";
import { STATELESS } from "../profile";
import { unattended } from "../unattended";
import { listDigests } from "./changes";
import type { Listener } from "./clients";
import { EventStream } from "./stream";

/** Keeps a listener for as long as its stream is open. A client has one, so a new one replaces the old. */
function open(
  parts: Parts,
  at: Viewpoint,
  client: Client,
  behave: (stream: EventStream) => Pick<Listener, "send" | "end">,
  onEnd?: () => void,
): EventStream {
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
    send(method, params) {
      if (method === "notifications/message" && !wantsLog(client, params?.level)) return;
      stream.send(notificationText(method, params && stringifyJson(params)));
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

const MAX_SUBSCRIPTIONS = 1000;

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
  const answers = wanted.slice(0, MAX_SUBSCRIPTIONS).map((uri) => subscribe(parts, request, uri));
  const uris = (await Promise.all(answers)).flatMap(({ kind }, index) =>
    kind === "result" ? wanted[index] : [],
  );
  const granted: JsonObject = Object.fromEntries(
    [...FILTERS.values()].map((name) => [name, asked[name] === true || undefined]),
  );
  granted.resourceSubscriptions = uris.length > 0 ? uris : undefined;

  const stamp = { [META.subscription]: parseJson(id) };
  const stamped = (fields: JsonObject = {}): string =>
    stringifyJson({ ...fields, _meta: { ...(isObject(fields._meta) && fields._meta), ...stamp } });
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
  stream.send(
    notificationText("notifications/subscriptions/acknowledged", stamped({ notifications: granted })),
  );
  if (signal.aborted) stream.end();
  return stream.response;
}
