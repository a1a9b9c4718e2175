import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Notices } from "./types";

export const TOPICS = [
  "config",
  "identity",
  "session",
  "audit",
  "approval",
  "device",
  "outbox",
  "draft",
  "app",
  "secret",
  "budget",
  "flow",
  "relay",
] as const;
export type Topic = (typeof TOPICS)[number];

/** Gets the id of what changed, or nothing when anything under the topic may have. */
export type Listener = (id: string | undefined) => void;

/**
 * Wakes whoever waits for a change, on this replica at once and on the others soon. A notice is a hint
 * to read the database, sent after the commit. One can be lost, so a waiter also checks now and then.
 */
export class Bus {
  readonly #emitter = new EventEmitter().setMaxListeners(0);
  readonly #origin = randomUUID();

  constructor(private readonly notices?: Notices) {
    notices?.listen(
      (text) => {
        const [, origin, topic, id] = /^(\S+) (\w+)(?: (.*))?$/s.exec(text) ?? [];
        if (topic && origin !== this.#origin) this.#emitter.emit(topic, id);
      },
      () => {
        for (const topic of TOPICS) this.#emitter.emit(topic, undefined);
      },
    );
  }

  /** PostgreSQL carries ids of up to about 7,900 bytes. */
  publish(topic: Topic, id?: string): void {
    this.#emitter.emit(topic, id);
    this.notices?.send(`${this.#origin} ${topic}${id === undefined ? "" : ` ${id}`}`);
  }

  /** Returns the function that ends the subscription. */
  subscribe(topic: Topic, listener: Listener): () => void {
    this.#emitter.on(topic, listener);
    return () => void this.#emitter.off(topic, listener);
  }
}
