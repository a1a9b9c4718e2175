import { LRUCache } from "lru-cache";
import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";

/** Below what one PostgreSQL notice carries. */
const CHUNK_LENGTH = 7000;
const CHUNK = /^(\S+) (\S+) (\d+) (\d+) (\S+)$/;

/**
 * Carries a message to the other replicas, as a client's cancellation or answer may reach any of them.
 * It passes through the database's notices, so it is sealed.
 */
export class Peers<Message> {
  /** The chunks so far of each message. Those of this replica's own are never collected. */
  readonly #partial = new LRUCache<string, Map<number, string> | "own">({ max: 1000, ttl: 60_000 });

  constructor(
    private readonly core: Core,
    /** Each kind of message has a channel of its own. */
    private readonly channel: string,
    receive: (message: Message) => void,
  ) {
    core.bus.subscribe("relay", (notice = "") => {
      const [, addressed, id, index, count, text = ""] = CHUNK.exec(notice) ?? [];
      const chunks = addressed === channel && id && (this.#partial.get(id) ?? new Map<number, string>());
      if (!id || typeof chunks !== "object") return;
      this.#partial.set(id, chunks.set(Number(index), text));
      if (chunks.size < Number(count)) return;
      this.#partial.delete(id);
      const sealed = Array.from({ length: chunks.size }, (_, at) => chunks.get(at)).join("");
      void core.jobs.run("relayed message", async () =>
        receive(JSON.parse(core.vault.open(sealed, `gateway/${channel}`))),
      );
    });
  }

  send(message: Message): void {
    if (!this.core.store.notices) return;
    const id = newId();
    const sealed = this.core.vault.seal(JSON.stringify(message), `gateway/${this.channel}`);
    const count = Math.ceil(sealed.length / CHUNK_LENGTH);
    this.#partial.set(id, "own");
    for (let index = 0; index < count; index++) {
      const text = sealed.slice(index * CHUNK_LENGTH, (index + 1) * CHUNK_LENGTH);
      this.core.bus.publish("relay", `${this.channel} ${id} ${index} ${count} ${text}`);
    }
  }
}
