import type { Dispatcher } from "undici";
import { messageOf } from "@/lib/base/errors";
import { InFlight } from "@/lib/base/in-flight";
import { isObject, type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import { routingHeaders } from "@/lib/protocol/mcp/headers";
import { type Answer, notificationText, requestText } from "@/lib/protocol/mcp/jsonrpc";
import { onOneLine, type RawMembers, rawMembers } from "@/lib/protocol/mcp/raw";
import { STATELESS_REVISION } from "@/lib/protocol/mcp/revisions";
import { type Scrubber, scrubber } from "@/lib/secrets/scrub";
import type { Caller } from "../caller";
import { paramsForServer } from "../translate";
import { HttpTransport } from "./http";
import type { Launch } from "./launch";
import { type Pending, Router, type RouterEvents } from "./router";
import { stdioTransport } from "./stdio";
import { type Task, Tasks } from "./tasks";
import { StaleConnection, type Transport, type TransportEvents, UpstreamFailure } from "./transport";

export interface ConnectionEvents extends RouterEvents {
  closed(cause: string): void;
}

export interface RequestOptions {
  /** Without one, the request stays open until the connection ends or its caller cancels. */
  timeoutSeconds?: number;
  caller?: Caller;
  /** Those that repeat a tool's arguments. */
  headers?: Record<string, string>;
  /** The task that the request asks about. */
  task?: Task;
}

/** One process or HTTP session. It numbers requests itself, so that callers' ids never meet. */
export class Connection {
  /** The revision spoken, once that is agreed. */
  revision?: string;
  closedBecause?: string;
  readonly tasks = new Tasks();
  #lastId = 0;
  #closing?: Promise<void>;
  #closeBecause?: string;
  readonly #pending = new InFlight<number, Pending>();
  readonly #withRoots: boolean;
  readonly #scrub: Scrubber;
  readonly #router: Router;
  readonly #transport: Transport;

  constructor(
    { target, shared, roots, secrets }: Launch,
    dispatcher: Dispatcher,
    private readonly events: ConnectionEvents,
  ) {
    this.#withRoots = roots;
    this.#scrub = scrubber(secrets);
    this.#router = new Router(this.#pending, this.tasks, shared, events, (text) => void this.#send(text));
    const handlers: TransportEvents = {
      message: (json, during) => this.#receive(onOneLine(json), during),
      failed: (id, failure) => this.#fail(id, failure),
      closed: (cause) => void this.close(cause),
      log: (line) => events.log(this.#scrub.text(line)),
    };
    this.#transport =
      "url" in target ? new HttpTransport(target, dispatcher, handlers) : stdioTransport(target, handlers);
  }

  get stateless(): boolean {
    return this.revision === STATELESS_REVISION;
  }

  /** Rejects with an `UpstreamFailure` only. */
  request(method: string, given: JsonObject, options: RequestOptions): Promise<Answer> {
    const { caller, timeoutSeconds, headers, task } = options;
    if (this.closedBecause) return Promise.reject(new StaleConnection(this.closedBecause));
    if (caller?.cancelled) return Promise.reject(new UpstreamFailure("the call was cancelled", "no"));
    const id = ++this.#lastId;
    const progressToken = isObject(given._meta) ? given._meta.progressToken : undefined;
    const own = this.tasks.withOwnRelation(given, caller?.client);
    const params = paramsForServer(own, this.stateless, id, caller?.client.logLevel, this.#withRoots);

    return new Promise((resolve, reject) => {
      const pending: Pending = { caller, progressToken, task, questions: 0, resolve, reject };
      if (caller && given.task !== undefined && method === "tools/call") {
        // At once, since the server's next message may already be about the task.
        pending.resolve = (answer) => {
          const origin = { tool: String(given.name), client: caller.client, request: id, progressToken };
          if (this.tasks.note(answer, origin)) return resolve(answer);
          this.#router.abandoned(pending);
          reject(new UpstreamFailure("it answered with the id of another user's task", "unknown"));
        };
      }
      if (timeoutSeconds !== undefined) {
        pending.timer = setTimeout(() => {
          // The time that a client takes to answer the server is not the server's.
          if (pending.questions > 0) pending.timer?.refresh();
          else this.#abandon(id, `it gave no answer within ${timeoutSeconds} s`);
        }, timeoutSeconds * 1000);
      }
      if (caller) caller.onCancel = () => this.#abandon(id, "the call was cancelled");
      this.#pending.set(id, pending);
      this.#router.began(pending);
      const text = requestText(String(id), method, stringifyJson(params));
      this.#send(text, id, this.stateless ? { ...routingHeaders(method, params), ...headers } : undefined);
    });
  }

  async notify(method: string, params?: JsonObject): Promise<void> {
    await this.#send(notificationText(method, params && stringifyJson(params)));
  }

  /** Asks about the unfinished tasks of which there is no recent news. Never rejects. */
  pollTasks(timeoutSeconds: number): Promise<void> {
    return this.tasks.pollQuiet(({ serverId }) =>
      this.request("tasks/get", { taskId: serverId }, { timeoutSeconds }),
    );
  }

  /** Whether that client began this task at the server's request. */
  awaitsTask(client: string, taskId: unknown): boolean {
    return this.#router.questions.clientOfTask(taskId)?.key === client;
  }

  /** Asks an HTTP server with sessions for the messages that belong to no request. */
  listen(): void {
    this.#transport.listen?.(this.#versionHeader());
  }

  close(cause: string): Promise<void> {
    if (!this.#closing) {
      this.closedBecause = this.#scrub.text(cause);
      this.#closing = this.#transport.close(this.#versionHeader());
      for (const id of this.#pending.keys()) this.#fail(id, new UpstreamFailure(cause, "unknown"));
      this.#router.questions.withdrawAll();
      this.events.closed(this.closedBecause);
    }
    return this.#closing;
  }

  /** Closes once the calls under way have ended, each of which has its own time limit. */
  closeWhenQuiet(cause: string): void {
    this.#closeBecause = cause;
    this.#closeIfQuiet();
  }

  #closeIfQuiet(): void {
    const cause = this.#closeBecause;
    if (cause && !this.#pending.values().some(({ timer }) => timer)) queueMicrotask(() => this.close(cause));
  }

  #versionHeader(): Record<string, string> {
    return this.revision ? { "mcp-protocol-version": this.revision } : {};
  }

  #send(text: string, id?: number, headers?: Record<string, string>): Promise<void> | undefined {
    return this.#transport.send({ text, id, headers: Object.assign(this.#versionHeader(), headers) });
  }

  #take(id: number): Pending | undefined {
    const pending = this.#pending.take(id);
    if (!pending) return undefined;
    clearTimeout(pending.timer);
    this.#closeIfQuiet();
    return pending;
  }

  #fail(id: number, failure: UpstreamFailure): void {
    failure.message = this.#scrub.text(failure.message);
    this.#take(id)?.reject(failure);
  }

  #abandon(id: number, reason: string): void {
    const pending = this.#take(id);
    if (!pending) return;
    this.#router.abandoned(pending);
    this.#transport.abandon?.(id);
    // In the stateless revision, closing an HTTP response is the cancellation.
    if (!this.stateless || !this.#transport.abandon) {
      void this.notify("notifications/cancelled", { requestId: id, reason });
    }
    pending.reject(new UpstreamFailure(reason, "unknown"));
  }

  #receive(json: string, during?: number): void {
    const members = rawMembers(json);
    if (members && !members.has("method")) this.#settle(members, during);
    else this.#route(json, during);
  }

  #route(json: string, during?: number): void {
    try {
      const message = parseJson(this.#scrub.json(json));
      if (isObject(message) && typeof message.method === "string") this.#router.route(message, during);
    } catch {
      // Servers do print to standard output by mistake.
      this.events.log(this.#scrub.text(json));
    }
  }

  #settle(members: RawMembers, during?: number): void {
    const id = Number(members.get("id")?.replaceAll('"', ""));
    // An answer on one request's response is never given to another.
    const pending = during === undefined || during === id ? this.#take(id) : undefined;
    if (!pending) return;
    this.#transport.answered?.(id);
    const kind = members.get("error")?.startsWith("{") ? "error" : "result";
    const json = members.get(kind);
    try {
      if (!json?.startsWith("{")) throw new Error("it has neither a result nor an error");
      pending.resolve({ kind, json: this.#scrub.json(json) });
    } catch (error) {
      pending.reject(new UpstreamFailure(`its answer cannot be read: ${messageOf(error)}`, "unknown"));
    }
  }
}
