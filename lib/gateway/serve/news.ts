import { type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { unsubscribe } from "../calls/subscribe";
import { accessAt } from "../catalog/visible";
import type { Parts } from "../parts";
import type { Upstream } from "../upstream/upstream";
import type { News } from "./clients";

export const UPDATED = "notifications/resources/updated";
const ROOTS_CHANGED = "notifications/roots/list_changed";
const TASK_STATUS = "notifications/tasks/status";

/** Of a client's notifications, only these reach a server. */
export function newsIn(method: string, params: JsonObject): News | undefined {
  if (method === ROOTS_CHANGED) return { kind: "roots" };
  return method === TASK_STATUS ? { kind: "task", params: stringifyJson(params) } : undefined;
}

/** Gives news to the servers or the stream that it concerns, if they are on this replica. */
export async function passNews(parts: Parts, client: string, news: News): Promise<void> {
  const { pool, clients } = parts;
  const own = (): Upstream[] => pool.all().filter((upstream) => upstream.client?.key === client);
  switch (news.kind) {
    case "roots":
      for (const { link } of own()) void link?.connection.notify(ROOTS_CHANGED);
      return;
    case "task": {
      const params = parseJson(news.params) as JsonObject;
      for (const { link } of pool.all()) {
        if (link?.connection.awaitsTask(client, params.taskId))
          void link.connection.notify(TASK_STATUS, params);
      }
      return;
    }
    case "updated": {
      const listener = clients.listeners.get(client);
      if (!listener) return;
      const params = parseJson(news.params) as JsonObject;
      const access = accessAt({
        agent: listener.agent,
        app: listener.app,
        state: await parts.core.live.current(),
      });
      if (access.get(news.app)?.resources?.(String(params.uri))) listener.send(UPDATED, params);
      return;
    }
    case "unsubscribed":
      return unsubscribe(parts, client, news.uri);
    case "ended":
      clients.listeners.get(client)?.end();
      for (const upstream of own()) if (!upstream.busy) void pool.retire(upstream);
      await unsubscribe(parts, client);
  }
}
