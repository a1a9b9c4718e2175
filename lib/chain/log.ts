import { setImmediate as nextTurn } from "node:timers/promises";
import { Mutex, type MutexInterface } from "async-mutex";
import { newId } from "@/lib/base/id";
import type { Vault } from "@/lib/keys/vault";
import type { AuditEntry } from "@/lib/protocol/audit-entry";
import type { Bus } from "@/lib/store/bus";
import type { Insert, Rows, Store, Tx } from "@/lib/store/types";
import { type Head, link, sealOf } from "./link";

/** Adds an entry that is committed with the transaction, or not at all. */
export type Note = (entry: AuditEntry) => void;
export type AuditedWork<T> = (tx: Tx, note: Note) => Promise<T>;

interface Batch {
  entries: AuditEntry[];
  /** Rows of other tables, by their columns. */
  alongside: Map<Rows["columns"], Omit<Rows, "values"> & { values: Rows["values"][number][] }>;
  committed: Promise<void>;
}

/** Open pages hear of new records this often at most. */
const ANNOUNCE_MS = 250;

const FULL_BATCH = 256;

/** A sync costs more than many records, so a commit waits for as long as each turn of the event loop brings more. */
async function gathered(entries: readonly AuditEntry[]): Promise<void> {
  for (let seen = 0; seen < entries.length && seen < FULL_BATCH; await nextTurn()) seen = entries.length;
}

const emptyChain = (): Head => ({ chain: newId(), seq: 0, hash: "" });

/** In the order of every record's own values. */
const COLUMNS = Object.keys(link(emptyChain(), { kind: "" }));

/** This process's hash chain. Nothing is acknowledged before it is durable. */
export class AuditLog {
  /** For metrics. */
  onAppended?: (entries: readonly AuditEntry[]) => void;
  #head = emptyChain();
  /** Held from reading the head until the commit. Always taken after the connection, never before. */
  readonly #appending = new Mutex();
  #filling?: Batch;
  #lastCommit: Promise<unknown> = Promise.resolve();
  #announcement?: NodeJS.Timeout;

  constructor(
    private readonly store: Store,
    private readonly bus: Bus,
    private readonly vault: Vault,
  ) {}

  /** Entries that arrive while a commit is under way share the next one. `rows` are inserted in that commit too. */
  record(entry: AuditEntry, rows?: Rows): Promise<void> {
    if (!this.#filling) {
      const entries: AuditEntry[] = [];
      const alongside: Batch["alongside"] = new Map();
      const committed = this.#lastCommit
        .then(() => gathered(entries))
        .then(() => this.#commitBatch(entries, [...alongside.values()]));
      this.#lastCommit = committed.catch(() => {});
      this.#filling = { entries, alongside, committed };
    }
    this.#filling.entries.push(entry);
    if (rows) {
      const gathered = this.#filling.alongside.get(rows.columns) ?? { ...rows, values: [] };
      gathered.values.push(...rows.values);
      this.#filling.alongside.set(rows.columns, gathered);
    }
    return this.#filling.committed;
  }

  /** Runs a transaction whose notes are appended just before it commits. Inside it, use only `tx`. */
  async transaction<T>(work: AuditedWork<T>): Promise<T> {
    let release: MutexInterface.Releaser | undefined;
    try {
      return await this.store.db.$transaction(async (tx) => {
        const entries: AuditEntry[] = [];
        const result = await work(tx, (entry) => void entries.push(entry));
        if (entries.length > 0) {
          release = await this.#appending.acquire();
          await this.#append(this.store.insertWithin(tx), entries);
        }
        return result;
      });
    } catch (error) {
      if (release) this.#abandonChain();
      throw error;
    } finally {
      release?.();
    }
  }

  async close(): Promise<void> {
    await this.#lastCommit;
    clearTimeout(this.#announcement);
  }

  #commitBatch(entries: AuditEntry[], alongside: Rows[]): Promise<void> {
    this.#filling = undefined;
    return this.store.withWriter((insert) =>
      this.#appending.runExclusive(() =>
        this.#append((records) => insert(records, ...alongside), entries).catch((error) => {
          this.#abandonChain();
          throw error;
        }),
      ),
    );
  }

  async #append(insert: Insert, entries: AuditEntry[]): Promise<void> {
    const values = entries.map((entry, index) => {
      const record = link(this.#head, entry);
      if (index === entries.length - 1) record.seal = sealOf(this.vault, record.hash);
      this.#head = record;
      return Object.values(record);
    });
    await insert({ table: "AuditRecord", columns: COLUMNS, values });
    this.onAppended?.(entries);
    this.#announcement ??= setTimeout(() => {
      this.#announcement = undefined;
      this.bus.publish("audit");
    }, ANNOUNCE_MS).unref();
  }

  /** A commit that reported failure may still have happened. The old chain is whole either way. */
  #abandonChain(): void {
    this.#head = emptyChain();
  }
}
