import type { Prisma, PrismaClient } from "./generated/sqlite/client";

export type * as Row from "./generated/sqlite/client";
export type { Prisma };

export const DIALECTS = ["sqlite", "postgresql"] as const;
export type Dialect = (typeof DIALECTS)[number];

/** Both clients come from one schema, so the SQLite client's types describe either. */
export type Db = PrismaClient;
/** A transaction, or the client itself where a function does not care. */
export type Tx = Prisma.TransactionClient;

export type SqlValue = string | number | boolean | Date | null;

export interface Rows {
  table: string;
  columns: readonly string[];
  values: readonly (readonly SqlValue[])[];
}

/** Stores all of the rows durably, or none. */
export type Insert = (...tables: Rows[]) => Promise<void>;

/** Carries short notices between replicas. Any of them may be lost. */
export interface Notices {
  send(text: string): void;
  /** `onGap` runs when notices may have been missed. */
  listen(onNotice: (text: string) => void, onGap: () => void): void;
  /**
   * Claims a name among the replicas, until the returned function is called or this replica is cut off.
   * Returns nothing if another replica has it. Where that cannot be found out, the claim is granted.
   */
  claim(name: string): Promise<(() => void) | undefined>;
}

export interface Store {
  readonly dialect: Dialect;
  readonly db: Db;
  /** Absent on SQLite, which has one server. */
  readonly notices?: Notices;
  /** The database's clock, which all replicas share. */
  now(tx?: Tx): Promise<Date>;
  /** Lends a connection for bulk inserts that bypass Prisma, whose `createMany` is many times slower. */
  withWriter<T>(work: (insert: Insert) => Promise<T>): Promise<T>;
  /** The same, as part of a Prisma transaction. */
  insertWithin(tx: Tx): Insert;
  /**
   * Commits one prepared write without waiting for the disk, and counts its rows. Every replica sees it at
   * once and it outlives this process, but a crash of the database's host may lose it.
   */
  writeUnsynced(sql: string, parameters: readonly SqlValue[]): Promise<number>;
  /** Clears overwritten data out of the database's files, as far as a client can. */
  scrub(): Promise<void>;
  close(): Promise<void>;
}

export const CLIENT_OPTIONS = {
  // Long enough to queue behind SQLite's one writer under load, and to publish a large draft.
  transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  // The other formats print a query's arguments, and errors end up in the log.
  errorFormat: "minimal",
} as const;
