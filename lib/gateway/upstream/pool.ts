import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { isRefusal } from "@/lib/base/errors";
import { LIMITS } from "@/lib/base/limits";
import type { App } from "@/lib/documents/kinds/app";
import type { LiveState } from "@/lib/live/live";
import type { Client } from "../caller";
import { hasSessions, speaksStateless } from "../catalog/catalog";
import { ALL_ABILITIES, abilitiesAt, hasRoots, NO_ABILITIES, type Profile, STATELESS } from "../profile";
import { launchOf } from "./launch";
import { UpstreamFailure } from "./transport";
import { Upstream, type UpstreamParts } from "./upstream";

interface Entry {
  upstream: Upstream;
  /** The state in which its App and secrets were last found unchanged. */
  checked: LiveState;
}

const SWEEP_MS = 1000;
const DRAIN_POLL_MS = 50;

/** The upstreams of this replica. */
export class Pool {
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly parts: UpstreamParts,
    private readonly isListening: (client: string) => boolean,
  ) {
    const { core } = parts;
    core.jobs.every("idle servers", SWEEP_MS, async () => this.#sweep());
    core.live.onChange((state) => void core.jobs.run("changed servers", () => this.#retireChanged(state)));
  }

  all(): Upstream[] {
    return [...this.#entries.values()].map(({ upstream }) => upstream);
  }

  of(app: string): Upstream[] {
    return this.all().filter(({ name }) => name === app);
  }

  /** The upstream that this user's clients of that kind have together, if they have one yet. */
  peek(app: App, user: string, client: Profile): Upstream | undefined {
    return this.#entries.get(keyOf(app, user, this.profileFor(app, client)))?.upstream;
  }

  /** The upstream for this user's client, with the App and secrets as they are in this state. */
  async get(state: LiveState, app: App, user: string, client: Client): Promise<Upstream> {
    const profile = this.profileFor(app, client.profile);
    // A server keeps the roots that it was given, so they must be those of every call that it gets.
    const only = hasRoots(profile) ? client : undefined;
    const key = keyOf(app, user, profile, only);
    const known = this.#entries.get(key);
    if (known?.checked.config === state.config && known.checked.identity === state.identity) {
      return known.upstream;
    }
    const owner = app.spec.shared ? undefined : user;
    const launch = await launchOf(this.parts.core, app, owner);
    // A call that was decided under an earlier App must not bring that App's server back.
    const published = (await this.parts.core.live.current()).config.documents.App.get(app.metadata.name);
    if (!isDeepStrictEqual(published?.spec, app.spec))
      throw new UpstreamFailure("it was changed just now", "no");
    let upstream = this.#entries.get(key)?.upstream;
    if (!upstream || !isDeepStrictEqual(upstream.launch, launch)) {
      if (upstream) void this.retire(upstream);
      this.#makeRoom(app, owner);
      upstream = new Upstream(this.parts, app, owner, profile, launch, only);
    }
    upstream.app = app;
    this.#entries.set(key, { upstream, checked: state });
    return upstream;
  }

  /** What the gateway tells a server that it can do, on behalf of such a client. */
  profileFor(app: App, client: Profile): Profile {
    const catalog = this.parts.catalogs.of(app.metadata.name);
    if (speaksStateless(catalog) && !hasSessions(catalog)) return STATELESS;
    if (app.spec.shared) return abilitiesAt(app.spec, ALL_ABILITIES);
    return client === STATELESS && !speaksStateless(catalog) ? NO_ABILITIES : abilitiesAt(app.spec, client);
  }

  /** Gives an upstream no more calls, and ends it when those that it has are answered. */
  retire(upstream: Upstream): Promise<void> {
    const key = keyOf(upstream.app, upstream.user ?? "", upstream.profile, upstream.client);
    if (this.#entries.get(key)?.upstream === upstream) this.#entries.delete(key);
    upstream.retired = true;
    const { jobs } = this.parts.core;
    return jobs.run("retired server", async () => {
      do await sleep(DRAIN_POLL_MS);
      while (upstream.running > 0 && !jobs.stopping.aborted);
      await upstream.close("the gateway ended it");
      this.parts.core.bus.publish("app");
    });
  }

  async close(): Promise<void> {
    const entries = [...this.#entries.values()];
    this.#entries.clear();
    await Promise.all(entries.map(({ upstream }) => upstream.close("the gateway is stopping")));
  }

  /** At the limit, the idle one that a user has gone longest without makes way. */
  #makeRoom({ metadata }: App, owner: string | undefined): void {
    const limit = LIMITS.serversPerUserAndApp;
    const own = this.of(metadata.name).filter(({ user }) => user === owner);
    if (own.length < limit) return;
    const [stalest] = own.filter(({ busy }) => !busy).sort((a, b) => a.usedAt - b.usedAt);
    if (!stalest)
      throw new UpstreamFailure(`it is busy for ${limit} of your clients, which is the limit`, "no");
    void this.retire(stalest);
  }

  #sweep(): void {
    const { idleSeconds, recheckSeconds } = this.parts.core.settings.apps;
    const now = Date.now();
    for (const { upstream } of this.#entries.values()) {
      void upstream.link?.connection.pollTasks(upstream.app.spec.limits.timeoutSeconds);
      if (
        now - upstream.usedAt > idleSeconds * 1000 &&
        !upstream.busy &&
        !upstream.subscriptions.some(this.isListening)
      ) {
        void this.retire(upstream);
      } else if (now - upstream.listedAt > recheckSeconds * 1000) void upstream.recheck();
    }
  }

  /** A process keeps the secrets that it was started with, so it must not outlive their removal. */
  async #retireChanged({ config }: LiveState): Promise<void> {
    for (const { upstream } of [...this.#entries.values()]) {
      const app = config.documents.App.get(upstream.name);
      const launch =
        app &&
        (await launchOf(this.parts.core, app, upstream.user).catch((error) => {
          if (!isRefusal(error)) throw error;
        }));
      if (!isDeepStrictEqual(upstream.launch, launch)) void this.retire(upstream);
    }
  }
}

function keyOf(app: App, user: string, profile: Profile, only?: Client): string {
  return `${app.metadata.name} ${app.spec.shared ? "" : user} ${only?.key ?? profile}`;
}
