import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "@/lib/base/digest";
import { isRefusal } from "@/lib/base/errors";
import { type JsonObject, stringifyJson } from "@/lib/base/json";
import { META } from "@/lib/protocol/mcp/revisions";
import { readStanding } from "@/lib/sessions/standing";
import type { Client } from "../caller";
import { accessOf } from "../catalog/access";
import { accessAt, toolListText } from "../catalog/visible";
import type { Parts, Viewpoint } from "../parts";
import type { Profile } from "../profile";
import type { Upstream } from "../upstream/upstream";
import { UPDATED } from "./news";

/** A burst of changes becomes one notice. */
const GATHER_MS = 20;

/** For each of a client's lists, a digest that changes when the gateway would list it differently. */
export function listDigests(parts: Parts, at: Viewpoint, profile: Profile): Record<string, string> {
  const { Role } = at.state.config.documents;
  const reached = accessAt(at);
  const rows = at.agent.subject.roles.flatMap((role) => Role.get(role)?.spec.access ?? []);
  const granted = (kind: "prompts" | "resources"): string =>
    JSON.stringify(
      rows.flatMap((row) => (reached.has(row.app) && row[kind].length > 0 ? [row.app, row[kind]] : [])),
    );
  return {
    tools: sha256(toolListText(parts, at, profile)),
    prompts: granted("prompts"),
    resources: granted("resources"),
  };
}

/** Tells each listening client of changes to its own lists, and ends the streams of those who lost their standing. */
export class Changes {
  #due?: { identity: boolean };

  constructor(private readonly parts: Parts) {}

  /** Something may have changed. With `identity`, who holds which role may have. */
  review(identity = false): void {
    if (this.#due) this.#due.identity ||= identity;
    else if (this.parts.clients.listeners.size > 0) {
      const due = { identity };
      this.#due = due;
      void this.parts.core.jobs.run("list changes", async () => {
        await sleep(GATHER_MS);
        this.#due = undefined;
        await this.#tellAll(due.identity);
      });
    }
  }

  /** Ends the streams of sessions that have ended. */
  async endFinished(): Promise<void> {
    const { core, clients } = this.parts;
    if (clients.listeners.size === 0) return;
    const { ended } = (await core.live.refresh()).identity;
    for (const listener of clients.listeners.values()) if (ended.has(listener.agent.session)) listener.end();
  }

  /** Passes on what a server said outside any call, to those who may hear it. */
  notified(upstream: Upstream, method: string, given: JsonObject, client?: Client): void {
    const { clients, core } = this.parts;
    const { _meta: meta, ...rest } = given;
    // The id of the gateway's own subscription means nothing to a client.
    const params = typeof meta === "object" && meta && META.subscription in meta ? rest : given;
    const kind = /^notifications\/(prompts|resources)\/list_changed$/.exec(method)?.[1];
    if (method === "notifications/tools/list_changed") this.review();
    else if (client) clients.tell(client.key, method, params);
    else if (method === UPDATED) {
      const news = { kind: "updated", app: upstream.name, params: stringifyJson(params) } as const;
      for (const key of new Set(upstream.subscriptions.followersOf(String(params.uri)))) {
        clients.deliver({ kind: "news", client: key, news });
      }
    } else if (kind) {
      void core.jobs.run("list changes", async () => {
        const { config } = await core.live.current();
        for (const listener of clients.listeners.values()) {
          const { user, roles } = listener.agent.subject;
          if ((listener.app ?? upstream.name) !== upstream.name || (upstream.user ?? user) !== user) continue;
          if (accessOf(config, roles).get(upstream.name)?.[kind as "prompts" | "resources"])
            listener.send(method);
        }
      });
    }
  }

  async #tellAll(identity: boolean): Promise<void> {
    const { core, clients } = this.parts;
    for (const listener of [...clients.listeners.values()]) {
      try {
        if (identity) listener.agent = await readStanding(core.db, listener.agent.session);
      } catch (error) {
        listener.end();
        if (isRefusal(error)) continue;
        throw error;
      }
      const at = { agent: listener.agent, app: listener.app, state: await core.live.current() };
      const { seen } = listener;
      listener.seen = listDigests(this.parts, at, listener.client.profile);
      for (const [kind, digest] of Object.entries(listener.seen)) {
        if (digest !== seen[kind]) listener.send(`notifications/${kind}/list_changed`);
      }
    }
  }
}
