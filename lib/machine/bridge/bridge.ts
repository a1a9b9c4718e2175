import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { gatewayBrokeOff, gatewayUnreachable } from "@/lib/answers/gateway";
import { isRefusal, messageOf, Refusal } from "@/lib/base/errors";
import { readText } from "@/lib/base/http";
import { readMessages } from "@/lib/protocol/mcp/events";
import { routingHeaders } from "@/lib/protocol/mcp/headers";
import { notificationText, responseText } from "@/lib/protocol/mcp/jsonrpc";
import { rawMembers } from "@/lib/protocol/mcp/raw";
import type { Link } from "../link";
import { type Exchange, exchange, NoResponse } from "./http";
import { cancelledId, type Outbound, outboundOf, refusalText } from "./outbound";

interface Running {
  method: string;
  stateless: boolean;
  cancelled?: boolean;
  stop?: () => void;
}

const RECONNECT_MS = 1000;

/** Carries a stdio client's messages to the gateway, and the gateway's back. */
export class Bridge {
  readonly #running = new Map<string, Running>();
  readonly #unfinished = new Set<Promise<unknown>>();
  #session: Record<string, string> = {};
  /** A client may send all of its messages at once, and they need the session. */
  #initialized?: Promise<void>;
  #stopListening?: () => void;
  #ended = false;

  constructor(
    private readonly link: Link,
    private readonly path: string,
    private readonly write: (line: string) => void,
  ) {}

  receive(line: string): void {
    const message = outboundOf(line);
    const running: Running = { method: message.method, stateless: message.version !== undefined };
    if (message.id) this.#running.set(message.id, running);
    const work = Promise.resolve(this.#initialized)
      .then(() => this.#carry(message, running))
      .finally(() => {
        this.#unfinished.delete(work);
        if (message.id && this.#running.get(message.id) === running) this.#running.delete(message.id);
      });
    this.#unfinished.add(work);
    if (message.method === "initialize") this.#initialized = work;
  }

  /** The client has no more to say. Resolves when its requests are answered. */
  async end(): Promise<void> {
    this.#ended = true;
    this.#stopListening?.();
    for (const running of this.#running.values())
      if (running.method === "subscriptions/listen") cancel(running);
    await Promise.all(this.#unfinished);
  }

  cancelAll(): void {
    for (const running of this.#running.values()) cancel(running);
  }

  async #carry(message: Outbound, running: Running): Promise<void> {
    const { line, id, method, params, version } = message;
    const cancelled = method === "notifications/cancelled" ? this.#running.get(cancelledId(line)) : undefined;
    if (cancelled) cancel(cancelled);
    // For a stateless request, closing its response was the cancellation.
    if (running.cancelled || cancelled?.stateless) return;

    let answered = false;
    const refuse = (reason: string): void => {
      if (id && !answered && !running.cancelled) this.write(refusalText(message, id, reason));
    };
    try {
      const headers = version
        ? { "mcp-protocol-version": version, ...routingHeaders(method, params) }
        : this.#session;
      const onStart = (stop: () => void): void => {
        running.stop = stop;
        if (running.cancelled) stop();
      };
      const response = await this.#send({ method: "POST", headers, body: line, onStart });
      if ((response.statusCode ?? 0) >= 300) return await this.#passRefusal(message, response);
      await readMessages(response, response.headers["content-type"], (json) => {
        answered ||= !rawMembers(json)?.has("method");
        if (method === "initialize") this.#openSession(response, json);
        this.write(json);
      });
      if (method === "notifications/initialized" && !this.#stopListening) void this.#listen();
      refuse(gatewayBrokeOff());
    } catch (error) {
      refuse(isRefusal(error) ? error.message : gatewayBrokeOff());
    }
  }

  /** A request that was turned down for its token did not run, so it may be sent again. */
  async #send(given: Exchange, fresh = false): Promise<IncomingMessage> {
    const { server } = this.link;
    const token = await this.link.token(fresh);
    const headers = {
      ...given.headers,
      authorization: `Bearer ${token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    };
    const response = await exchange(new URL(this.path, server), { ...given, headers }).catch((error) => {
      if (error instanceof NoResponse && error.sent) throw error;
      throw new Refusal("SERVICE_UNAVAILABLE", gatewayUnreachable(server, messageOf(error)));
    });
    if (response.statusCode !== 401 || fresh) return response;
    response.resume();
    return this.#send(given, true);
  }

  /** The gateway cannot name a request that it did not read, and a client waits for the id that it used. */
  async #passRefusal(message: Outbound, response: IncomingMessage): Promise<void> {
    const { statusCode = 0 } = response;
    const members = rawMembers(await readText(response));
    const error = members?.get("error");
    const said = (rawMembers(error ?? "") ?? members)?.get("message");
    const { id = message.method === "" ? "null" : undefined } = message;
    if (id === undefined) return;
    if (error && statusCode !== 401 && statusCode !== 403)
      this.write(responseText(id, { kind: "error", json: error }));
    else if (said?.startsWith('"')) this.write(refusalText(message, id, JSON.parse(said)));
    else this.write(refusalText(message, id, gatewayBrokeOff()));
  }

  #openSession({ headers }: IncomingMessage, json: string): void {
    const version = JSON.parse(json).result?.protocolVersion;
    if (version)
      this.#session = {
        "mcp-session-id": String(headers["mcp-session-id"]),
        "mcp-protocol-version": version,
      };
  }

  async #listen(): Promise<void> {
    const onStart = (stop: () => void): void => {
      this.#stopListening = stop;
    };
    for (let first = true; !this.#ended; first = false) {
      const response = await this.#send({ method: "GET", headers: this.#session, onStart }).catch(() => {});
      if (response?.statusCode === 200) {
        // Whatever changed while there was no stream was missed.
        if (!first) this.write(notificationText("notifications/tools/list_changed"));
        await readMessages(response, response.headers["content-type"], this.write).catch(() => {});
      } else response?.resume();
      await sleep(RECONNECT_MS * (response?.statusCode === 200 ? 1 : 5), undefined, { ref: false });
    }
  }
}

function cancel(running: Running): void {
  running.cancelled = true;
  running.stop?.();
}
