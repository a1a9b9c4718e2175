import type { Dispatcher } from "undici";
import { messageOf } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import type { App } from "@/lib/documents/kinds/app";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import type { Caller, Client } from "../caller";
import { type Definition, type ToolList, toolListOf } from "../catalog/catalog";
import type { Catalogs } from "../catalog/store";
import type { Profile } from "../profile";
import { BackOff } from "./back-off";
import { runsTasks } from "./handshake";
import type { Launch } from "./launch";
import { type Link, listTools, openLink } from "./link";
import type { Monitor } from "./monitor";
import type { QuestionEvents } from "./questions";
import { Roots } from "./roots";
import { Subscriptions } from "./subscriptions";
import { StaleConnection, UpstreamFailure } from "./transport";

export interface UpstreamParts extends Pick<QuestionEvents, "ask"> {
  core: Core;
  catalogs: Catalogs;
  monitor: Monitor;
  dispatcher: Dispatcher;
  /** A notification about no call, or `notifications/tools/list_changed` once the new tools are known. */
  notified(upstream: Upstream, method: string, params: JsonObject, client?: Client): void;
}

/** One App as one user has it, or as everyone does when it is shared. It starts when first needed. */
export class Upstream {
  link?: Link;
  /** What the running server offers, accepted or not. */
  tools?: ToolList;
  /** Set while the server starts, or while tools that it said have changed are being read. */
  settling?: Promise<Link>;
  running = 0;
  usedAt = Date.now();
  listedAt = 0;
  retired = false;
  readonly subscriptions = new Subscriptions();
  #stale = false;
  #logLevel?: string;
  readonly #roots: Roots;
  readonly #backOff = new BackOff();

  constructor(
    private readonly parts: UpstreamParts,
    public app: App,
    readonly user: string | undefined,
    readonly profile: Profile,
    readonly launch: Launch,
    /** The client whose roots the server gets, which then has it to itself. */
    readonly client?: Client,
  ) {
    this.#roots = new Roots(parts.core, this.name, user, launch.roots);
  }

  get name(): string {
    return this.app.metadata.name;
  }

  get busy(): boolean {
    return this.running > 0 || !!this.settling || !!this.link?.connection.tasks.awaited;
  }

  /** The running server, with `tools` up to date. */
  ready(): Link | Promise<Link> {
    this.usedAt = Date.now();
    if (this.link && !this.#stale && !this.settling) return this.link;
    this.settling ??= this.#settle().finally(() => {
      this.settling = undefined;
      if (this.#stale && this.link) this.#readAgain();
    });
    return this.settling;
  }

  /** Sends a request once. A `StaleConnection` means that it may be sent again after `ready`. */
  async request(
    link: Link,
    method: string,
    given: JsonObject,
    caller?: Caller,
    headers?: Record<string, string>,
  ): Promise<Answer> {
    const { connection } = link;
    const { timeoutSeconds } = this.app.spec.limits;
    this.running++;
    try {
      let params =
        given.task === undefined || runsTasks(link.greeting) ? given : { ...given, task: undefined };
      if (params.inputResponses) params = await this.#roots.screen(params);
      const level = caller?.client.logLevel;
      if (level && level !== this.#logLevel) await this.#setLogLevel(link, level);
      const answer = await connection.request(method, params, { caller, headers, timeoutSeconds });
      if (this.parts.monitor.lastContact(this.name)?.error)
        this.parts.monitor.contacted(this.name, this.user);
      return answer;
    } catch (error) {
      if (error instanceof StaleConnection) this.#drop(link);
      else if (!caller?.cancelled) this.parts.monitor.contacted(this.name, this.user, messageOf(error));
      throw error;
    } finally {
      this.running--;
      this.usedAt = Date.now();
    }
  }

  /** Sends a request, in a new session if the server has forgotten the old one. */
  async send(method: string, params: JsonObject, caller?: Caller): Promise<{ answer: Answer; link: Link }> {
    for (let renewed = false; ; renewed = true) {
      const link = await this.ready();
      try {
        return { answer: await this.request(link, method, params, caller), link };
      } catch (error) {
        if (renewed || !(error instanceof StaleConnection)) throw error;
      }
    }
  }

  /** Reads the tools of a running server that has not said that they changed. No call waits for it. */
  async recheck(): Promise<void> {
    const { link } = this;
    if (!link || this.settling) return;
    this.listedAt = Date.now();
    try {
      const tools = await listTools(link, this.parts.core.settings.apps.startSeconds);
      if (link === this.link && !this.settling) await this.#record(link, tools);
    } catch (error) {
      if (error instanceof StaleConnection) this.#drop(link);
    }
  }

  async close(cause: string): Promise<void> {
    this.retired = true;
    const end = async (): Promise<void> => {
      const { link } = this;
      this.link = undefined;
      await link?.connection.close(cause);
    };
    // One that is still starting has no link yet.
    await Promise.allSettled([end(), this.settling]).then(end);
  }

  async #settle(): Promise<Link> {
    const { link } = this;
    this.#stale = false;
    if (!link) return this.#start();
    try {
      await this.#record(link, await listTools(link, this.parts.core.settings.apps.startSeconds));
      return link;
    } catch (error) {
      // Without its present tools, nothing that it is sent can be shown to be accepted.
      this.#drop(link);
      if (error instanceof StaleConnection) return this.#start();
      throw new UpstreamFailure(messageOf(error), "no");
    }
  }

  async #start(): Promise<Link> {
    const { core, dispatcher, monitor } = this.parts;
    if (this.retired) throw new UpstreamFailure("it was changed or restarted just now", "no");
    const { cause } = this.#backOff;
    if (cause) throw new UpstreamFailure(cause, "no");
    const { client } = this;
    let opened: Link | undefined;
    const startedAt = Date.now();
    const { link, tools } = await openLink({
      launch: this.launch,
      profile: this.profile,
      dispatcher,
      seconds: core.settings.apps.startSeconds,
      stopping: core.jobs.stopping,
      events: {
        ask: this.parts.ask,
        roots: client && (() => this.#roots.from(this.parts.ask(client, "roots/list"))),
        log: (line) => monitor.log(this.name, this.user, line),
        notified: (method, params, client) => {
          if (method !== "notifications/tools/list_changed")
            this.parts.notified(this, method, params, client);
          else {
            this.#stale = true;
            if (this.link) this.#readAgain();
          }
        },
        closed: (cause) => {
          // The gateway lets go of a link before it closes it, so that is no failure.
          if (opened && this.link !== opened) return;
          this.link = undefined;
          this.#backOff.failed(cause, opened ? Date.now() - startedAt : 0);
          monitor.contacted(this.name, this.user, cause);
        },
      },
    });
    opened = link;
    this.link = link;
    this.#logLevel = undefined;
    monitor.contacted(this.name, this.user);
    this.subscriptions.announce(link, this.app.spec.limits.timeoutSeconds);
    await this.#record(link, tools);
    await this.#roots.answered();
    return link;
  }

  #readAgain(): void {
    Promise.resolve(this.ready()).catch(() => {});
  }

  /** Lets go of a link. Each call that is still on it learns its own fate. */
  #drop(link: Link): void {
    if (this.link !== link) return;
    this.link = undefined;
    link.connection.closeWhenQuiet("its session ended");
  }

  async #record(link: Link, definitions: Definition[]): Promise<void> {
    const tools = toolListOf(definitions.map(({ digest }) => digest));
    this.listedAt = Date.now();
    if (tools.key === this.tools?.key) return;
    this.tools = tools;
    await this.parts.catalogs.observe(this.app, link, definitions).catch((err) => {
      // Unrecorded tools stay unaccepted, and the next reading tries again.
      this.tools = { ...tools, key: `${tools.key}?` };
      this.parts.core.log.error({ err, app: this.name }, "An MCP server's tools could not be recorded");
    });
    this.parts.notified(this, "notifications/tools/list_changed", {});
  }

  async #setLogLevel({ connection, greeting }: Link, level: string): Promise<void> {
    this.#logLevel = level;
    if (connection.stateless || !greeting.capabilities.logging || this.app.spec.shared) return;
    const { timeoutSeconds } = this.app.spec.limits;
    await connection.request("logging/setLevel", { level }, { timeoutSeconds }).catch(() => {});
  }
}
