import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dispatcher } from "undici";
import { messageOf } from "@/lib/base/errors";
import { readText } from "@/lib/base/http";
import { InFlight } from "@/lib/base/in-flight";
import { isEventStream, type Resumption, readMessages } from "@/lib/protocol/mcp/events";
import { rawMembers } from "@/lib/protocol/mcp/raw";
import { neverConnected } from "./address-guard";
import {
  type Outgoing,
  RefusedRequest,
  StaleConnection,
  type Transport,
  type TransportEvents,
  UpstreamFailure,
} from "./transport";

export interface Endpoint {
  url: string;
  headers: Record<string, string>;
}

type Headers = Record<string, string>;

/** What undici takes in place of an AbortSignal, at a fraction of the cost. */
class Abort extends EventEmitter {
  aborted = false;

  abort(): void {
    this.aborted = true;
    this.emit("abort");
  }
}

const MAX_REDIRECTS = 3;
const RECONNECT_MS = 1000;
const AWAY_MS = 5000;
const FAREWELL_MS = 1000;
const SESSION_ENDED = "it ended the session";

/** The client's side of Streamable HTTP. */
export class HttpTransport implements Transport {
  #url: URL;
  #session: Headers = {};
  #ended = false;
  #listens = false;
  readonly #requests = new InFlight<number, Abort>();
  readonly #others = new Set<Abort>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly dispatcher: Dispatcher,
    private readonly events: TransportEvents,
  ) {
    this.#url = new URL(endpoint.url);
  }

  async send({ text, id, headers = {} }: Outgoing): Promise<void> {
    const abort = new Abort();
    if (id === undefined) this.#others.add(abort);
    else this.#requests.set(id, abort);
    let failure: UpstreamFailure | undefined;
    try {
      const response = await this.#request("POST", headers, abort, text);
      if (response.statusCode >= 300) await this.#readRefusal(response, id);
      else if (id === undefined) await response.body.dump();
      else await this.#readAnswer(response, id, headers, abort);
    } catch (error) {
      failure = asFailure(error);
    }
    this.#others.delete(abort);
    const stale = failure instanceof StaleConnection;
    if (stale) this.#ended = true;
    if (id !== undefined && (this.#requests.take(id) || failure)) {
      this.events.failed(id, failure ?? new UpstreamFailure("its response held no answer", "unknown"));
    }
  }

  abandon(id: number): void {
    this.#requests.take(id)?.abort();
  }

  answered(id: number): void {
    this.#requests.take(id);
  }

  async listen(headers: Headers): Promise<void> {
    if (this.#listens) return;
    this.#listens = true;
    const abort = new Abort();
    this.#others.add(abort);
    const resumption: Resumption = {};
    while (!abort.aborted) {
      let pause = RECONNECT_MS;
      try {
        const { statusCode, body, headers: given } = await this.#resume(headers, resumption, abort);
        if (statusCode === 200 && isEventStream(given["content-type"])) {
          await readMessages(body, given["content-type"], this.events.message, resumption);
        } else {
          await body.dump();
          // It has no such stream, or no longer this session, which the next request will find out.
          if (statusCode < 500 && statusCode !== 409) return;
          pause = AWAY_MS;
        }
      } catch {
        pause = AWAY_MS;
      }
      await sleep(pause, undefined, { ref: false });
    }
  }

  async close(headers: Headers): Promise<void> {
    for (const abort of [...this.#requests.values(), ...this.#others]) abort.abort();
    if (this.#ended || !this.#session["mcp-session-id"]) return;
    await this.#request("DELETE", headers, AbortSignal.timeout(FAREWELL_MS))
      .then(({ body }) => body.dump())
      .catch(() => {});
  }

  async #request(
    method: "GET" | "POST" | "DELETE",
    headers: Headers,
    signal: Abort | AbortSignal,
    body?: string,
  ): Promise<Dispatcher.ResponseData> {
    for (let redirects = 0; ; redirects++) {
      const { origin, pathname, search } = this.#url;
      const response = await this.dispatcher.request({
        origin,
        path: pathname + search,
        method,
        body,
        signal,
        headers: {
          ...this.endpoint.headers,
          accept: "application/json, text/event-stream",
          "content-type": body && "application/json",
          ...this.#session,
          ...headers,
        },
      });
      const { location, "mcp-session-id": session } = response.headers;
      if (typeof session === "string") this.#session["mcp-session-id"] ??= session;
      if (![307, 308].includes(response.statusCode)) return response;

      await response.body.dump();
      const next = URL.parse(String(location), this.#url.href);
      if (next?.origin !== origin || redirects === MAX_REDIRECTS) {
        throw new UpstreamFailure("it redirects to another address; publish the App with that URL", "no");
      }
      this.#url = next;
    }
  }

  #resume(headers: Headers, { lastEventId }: Resumption, abort: Abort): Promise<Dispatcher.ResponseData> {
    return this.#request("GET", lastEventId ? { ...headers, "last-event-id": lastEventId } : headers, abort);
  }

  /** A server may end a stream early, and give the rest to whoever asks with the last event's id. */
  async #readAnswer(first: Dispatcher.ResponseData, id: number, sent: Headers, abort: Abort): Promise<void> {
    const resumption: Resumption = {};
    const deliver = (json: string): void => this.events.message(json, id);
    for (let { body, headers, statusCode } = first; statusCode < 300; ) {
      await readMessages(body, headers["content-type"], deliver, resumption);
      if (!this.#requests.get(id) || !resumption.lastEventId) return;
      await sleep(resumption.retryMs ?? RECONNECT_MS, undefined, { ref: false });
      ({ body, headers, statusCode } = await this.#resume(sent, resumption, abort).catch(() => {
        throw new UpstreamFailure("it broke off its response", "unknown");
      }));
      if (statusCode >= 300) await body.dump();
    }
  }

  async #readRefusal({ statusCode, body }: Dispatcher.ResponseData, id?: number): Promise<void> {
    const text = await readText(body);
    const members = rawMembers(text);
    const isAnswer = members?.get("id") === String(id) && members.has("error");
    // The specification says 404. Servers built from the SDK's first examples say 400.
    const lostSession =
      statusCode === 404 || (statusCode === 400 && /session.?id|not initialized/i.test(text));
    if (lostSession && this.#session["mcp-session-id"]) throw new StaleConnection(SESSION_ENDED);
    if (statusCode === 401 || statusCode === 403) {
      throw new UpstreamFailure(`it refused its credentials (HTTP ${statusCode})`, "no");
    }
    if (isAnswer) return this.events.message(text, id);
    // A redirect after a POST, or an error of a proxy, may come after the work was done.
    const refused = statusCode >= 400 && statusCode < 500;
    throw new RefusedRequest(`it answered HTTP ${statusCode}`, refused ? "no" : "unknown");
  }
}

function asFailure(error: unknown): UpstreamFailure {
  if (error instanceof UpstreamFailure) return error;
  // With several addresses, Node reports an AggregateError that has no message of its own.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  return neverConnected(error)
    ? new UpstreamFailure(`it cannot be reached (${cause})`, "no")
    : new UpstreamFailure(`the connection to it failed (${cause})`, "unknown");
}
