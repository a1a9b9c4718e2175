import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { InFlight } from "@/lib/base/in-flight";
import type { JsonObject } from "@/lib/base/json";
import { parseJson, stringifyJson } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import { type Answer, failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import type { Agent } from "@/lib/sessions/standing";
import type { Caller, Client, Question } from "../caller";
import { NO_ABILITIES, PROFILE_PATTERN, type Profile } from "../profile";
import { Peers } from "./peers";

/** A stream on which a client hears of things that belong to no request. */
export interface Listener {
  readonly client: Client;
  agent: Agent;
  /** Set at `/mcp/<app>`. */
  readonly app?: string;
  /** Digests of what it could list when it was last told. */
  seen: Record<string, string>;
  /** With an `id`, which is JSON text, it is a request. */
  send(method: string, params?: JsonObject, id?: string): void;
  end(): void;
}

/** Something for a client's request or stream, which may be on another replica. */
type Delivery = { client: string } & (
  | { kind: "cancel"; id: string }
  | { kind: "answer"; id: string; answer: Answer }
  | { kind: "level"; level: string }
  | { kind: "notice"; method: string; params?: string; id?: string }
  | { kind: "news"; news: News }
);

/** What passes between a client and its servers outside any request. Each may be on another replica. */
export type News =
  | { kind: "roots" }
  | { kind: "task"; params: string }
  | { kind: "unsubscribed"; uri: string }
  | { kind: "updated"; app: string; params: string }
  | { kind: "ended" };

type Running = Pick<Caller, "client" | "ask"> & { cancel(): void };

/** A session's id holds all that a replica must know of it, so no session is stored. */
const SESSION_ID = new RegExp(`^[0-9a-f-]{36}\\.(${PROFILE_PATTERN})$`);

export const newSessionId = (profile: Profile): string => `${randomUUID()}.${profile}`;

/** The clients of this replica: their running requests, the questions put to them, and their streams. */
export class Clients {
  readonly listeners = new Map<string, Listener>();
  readonly #known = new LRUCache<string, Client>({ max: 20_000 });
  readonly #running = new InFlight<string, Running>();
  readonly #questions = new Map<string, (answer: Answer) => void>();
  readonly #peers: Peers<Delivery>;

  constructor(
    private readonly core: Core,
    private readonly onNews: (client: string, news: News) => void,
  ) {
    this.#peers = new Peers(core, "clients", (delivery) => void this.#take(delivery));
  }

  /** Returns nothing for an id that this gateway cannot have given out. */
  withSession({ subject, session }: Agent, sessionId: string | null): Client | undefined {
    const key = `${subject.user} ${sessionId ?? session}`;
    const known = this.#known.get(key);
    if (known) return known;
    const profile = sessionId === null ? NO_ABILITIES : SESSION_ID.exec(sessionId)?.[1];
    if (profile === undefined) return undefined;
    const client = { key, profile };
    this.#known.set(key, client);
    return client;
  }

  began({ key }: Client, id: string, request: Running): void {
    this.#running.set(`${key} ${id}`, request);
  }

  ended({ key }: Client, id: string, request: Running): void {
    const name = `${key} ${id}`;
    if (this.#running.get(name) === request) this.#running.take(name);
  }

  /** Opens a question that only this client can answer. `id` is JSON text. */
  question(
    { key }: Client,
    onWithdrawn = (id: string): void =>
      this.tell(key, "notifications/cancelled", { requestId: parseJson(id) }),
  ): Question & { id: string } {
    const id = `"${randomUUID()}"`;
    const name = `${key} ${id}`;
    const answer = new Promise<Answer>((resolve) => this.#questions.set(name, resolve));
    const withdrawn = failure(RPC_ERROR.internal, "The client did not answer before its call ended.");
    return {
      id,
      answer,
      withdraw: () => this.#take({ kind: "answer", client: key, id, answer: withdrawn }) && onWithdrawn(id),
    };
  }

  /** Asks on the client's own stream, or failing that on the response to a request that it has running. */
  ask(client: Client, method: string, params?: string): Question {
    const { key } = client;
    const listens = this.listeners.has(key);
    const running = listens ? undefined : this.#running.values().find((own) => own.client.key === key);
    if (running) return running.ask(method, params);
    const question = this.question(client);
    // Where there are other replicas, its stream may be on one of them.
    if (!listens && !this.core.store.notices) question.withdraw();
    else this.deliver({ kind: "notice", client: key, method, params, id: question.id });
    return question;
  }

  tell(client: string, method: string, params?: JsonObject): void {
    this.deliver({ kind: "notice", client, method, params: params && stringifyJson(params) });
  }

  deliver(delivery: Delivery): void {
    if (!this.#take(delivery)) this.#peers.send(delivery);
  }

  /** Says whether the delivery ends here. */
  #take(delivery: Delivery): boolean {
    const { client } = delivery;
    switch (delivery.kind) {
      case "cancel": {
        const request = this.#running.get(`${client} ${delivery.id}`);
        request?.cancel();
        return request !== undefined;
      }
      case "answer":
        this.#questions.get(`${client} ${delivery.id}`)?.(delivery.answer);
        return this.#questions.delete(`${client} ${delivery.id}`);
      case "level": {
        const profile = SESSION_ID.exec(client.slice(client.indexOf(" ") + 1))?.[1] ?? NO_ABILITIES;
        const known = this.#known.get(client) ?? { key: client, profile };
        this.#known.set(client, Object.assign(known, { logLevel: delivery.level }));
        return false;
      }
      case "news":
        this.onNews(client, delivery.news);
        return delivery.news.kind === "updated" && this.listeners.has(client);
      case "notice": {
        const { method, params, id } = delivery;
        this.listeners.get(client)?.send(method, params ? (parseJson(params) as JsonObject) : undefined, id);
        return this.listeners.has(client);
      }
    }
  }
}
