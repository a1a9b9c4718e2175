import type { Approvals } from "@/lib/approvals/service";
import { messageOf } from "@/lib/base/errors";
import type { Endpoint } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";
import { callAsUser, type UserCall, type UserCallResult } from "./calls/as-user";
import { RateLimiter } from "./calls/rate-limit";
import { TaskRelay } from "./calls/task-relay";
import { taskHolder } from "./calls/tasks";
import { acceptOffered, checkUnreached, RESTART, retireApp } from "./catalog/review";
import { Catalogs } from "./catalog/store";
import { orAfter } from "./or-after";
import type { Parts } from "./parts";
import { Changes } from "./serve/changes";
import { Clients } from "./serve/clients";
import { mcpEndpoint } from "./serve/endpoint";
import { passNews } from "./serve/news";
import { guardedAgent } from "./upstream/address-guard";
import { Monitor } from "./upstream/monitor";
import { Pool } from "./upstream/pool";
import type { UpstreamParts } from "./upstream/upstream";

/** Publishing goes on without a server that takes longer than this to list its tools. */
const PUBLISH_WAIT_MS = 25_000;

export interface Gateway {
  /** `/mcp` and `/mcp/<app>`. */
  endpoint: Endpoint;
  /** For the functions that report on Apps and review their tools. */
  parts: Parts;
  /** Accepts the tools that these just-published Apps offer now. Returns a warning for each it could not reach. */
  acceptPublished(apps: readonly string[]): Promise<string[]>;
  /** Calls a tool for an agent that is no MCP client, governed and audited all the same. */
  callTool(call: UserCall): Promise<UserCallResult>;
  close(): Promise<void>;
}

/** Keeps clients and running servers in step with what is published and accepted. */
function followChanges(parts: Parts, changes: Changes): void {
  const { core, catalogs, pool, monitor, clients } = parts;
  core.bus.subscribe(
    "relay",
    (notice) => notice?.startsWith(RESTART) && retireApp(parts, notice.slice(RESTART.length)),
  );
  core.live.onChange((state, previous) => {
    changes.review(state.identity !== previous.identity);
    for (const app of previous.config.documents.App.keys()) {
      if (state.config.documents.App.has(app)) continue;
      monitor.forget(app);
      void core.jobs.run("removed App", () => catalogs.remove(app));
    }
  });
  catalogs.onChange((app, catalog, previous) => {
    changes.review();
    // A process that still runs the version before would lose the tools that were accepted anew.
    const accepted = new Set(catalog.accepted);
    const replaced = new Set(previous.accepted.filter((digest) => !accepted.has(digest)));
    for (const upstream of pool.of(app)) {
      if (upstream.tools?.digests.some((digest) => replaced.has(digest))) void pool.retire(upstream);
    }
  });
  core.bus.subscribe("session", () => void core.jobs.run("ended sessions", () => changes.endFinished()));
  // A token that runs out changes nothing that would be announced.
  core.jobs.every("listeners' standing", core.settings.apps.recheckSeconds * 1000, async () =>
    changes.review(true),
  );
  core.jobs.stopping.addEventListener("abort", () => {
    for (const listener of clients.listeners.values()) listener.end();
  });
}

export function startGateway(core: Core, approvals: Approvals, builtIns: readonly BuiltInTool[]): Gateway {
  const clients = new Clients(
    core,
    (client, news) => void core.jobs.run("news", () => passNews(parts, client, news)),
  );
  const upstreamParts: UpstreamParts = {
    core,
    catalogs: new Catalogs(core),
    monitor: new Monitor(core.bus),
    dispatcher: guardedAgent(),
    ask: (...question) => clients.ask(...question),
    notified: (...notice) => changes.notified(...notice),
  };
  const pool = new Pool(upstreamParts, (client) => clients.listeners.has(client));
  const taskRelay = new TaskRelay(
    core,
    clients,
    taskHolder(() => parts),
  );
  const parts: Parts = {
    ...upstreamParts,
    approvals,
    builtIns,
    pool,
    clients,
    taskRelay,
    limiter: new RateLimiter(),
  };
  const changes = new Changes(parts);
  followChanges(parts, changes);

  const publishing = new Set<string>();
  core.jobs.every("unreached Apps", core.settings.apps.recheckSeconds * 1000, async () => {
    await parts.catalogs.loaded;
    await checkUnreached(parts, (app) => publishing.has(app));
  });

  async function accept(app: string): Promise<string[]> {
    publishing.add(app);
    try {
      await acceptOffered(parts, app);
      return [];
    } catch (error) {
      return [`${messageOf(error)} Tools that it offers later wait for: strazactl apps accept ${app}`];
    } finally {
      publishing.delete(app);
    }
  }

  async function acceptInTime(app: string): Promise<string[]> {
    const late = `App/${app} is slow to start. Its tools go live once it has. Follow it with: strazactl apps show ${app}`;
    return (await orAfter(PUBLISH_WAIT_MS, accept(app))) ?? [late];
  }

  return {
    endpoint: mcpEndpoint(parts),
    parts,
    acceptPublished: async (apps) => (await Promise.all(apps.map(acceptInTime))).flat(),
    callTool: (call) => callAsUser(parts, call),
    async close() {
      await pool.close();
      await parts.dispatcher.destroy();
    },
  };
}
