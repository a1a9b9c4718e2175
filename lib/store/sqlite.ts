import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import type { SqlDriverAdapter } from "@prisma/driver-adapter-utils";
import { Mutex } from "async-mutex";
import type { Database, Statement } from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { PrismaClient } from "./generated/sqlite/client";
import { insertSql } from "./insert";
import { CREATE_LEDGER, pendingMigrations } from "./migrations";
import { CLIENT_OPTIONS, type Rows, type SqlValue, type Store } from "./types";

/**
 * The adapter has one connection, so a plain write made while another request's transaction is open
 * would join that transaction and vanish with its rollback. Here everything takes its turn instead.
 */
function takeTurns(adapter: SqlDriverAdapter, connection: Database, turn: Mutex): void {
  const queryRaw = adapter.queryRaw.bind(adapter);
  const executeRaw = adapter.executeRaw.bind(adapter);
  const startTransaction = adapter.startTransaction.bind(adapter);

  adapter.queryRaw = (query) => turn.runExclusive(() => queryRaw(query));
  adapter.executeRaw = (query) => turn.runExclusive(() => executeRaw(query));
  adapter.startTransaction = async (isolation) => {
    const release = await turn.acquire();
    try {
      const transaction = await startTransaction(isolation);
      for (const ending of ["commit", "rollback"] as const) {
        const end = transaction[ending].bind(transaction);
        transaction[ending] = async () => {
          try {
            // A COMMIT that failed, as on a full disk, can leave the transaction open.
            if (connection.inTransaction) connection.exec("ROLLBACK");
            await end();
          } finally {
            release();
          }
        };
      }
      // With the write lock from the start, a write by `straza reset-password` cannot fail it midway.
      try {
        connection.exec("COMMIT; BEGIN IMMEDIATE");
      } catch (error) {
        await transaction.rollback();
        throw error;
      }
      return transaction;
    } catch (error) {
      release();
      throw error;
    }
  };
}

export function migrate(connection: Database, upTo?: string): void {
  connection.exec(CREATE_LEDGER);
  const applied = connection.prepare<[], string>('SELECT "name" FROM "_migrations"').pluck().all();
  // Prisma alters a table by rebuilding it, and this pragma has no effect inside a transaction.
  connection.pragma("foreign_keys = OFF");
  connection.transaction(() => {
    for (const { name, sql } of pendingMigrations("sqlite", applied, upTo)) {
      connection.exec(sql);
      connection.prepare('INSERT INTO "_migrations" VALUES (?)').run(name);
    }
  })();
  connection.pragma("foreign_keys = ON");
}

const toSqlite = (value: SqlValue): string | number | null =>
  value instanceof Date || typeof value === "boolean" ? Number(value) : value;

function bulkInsert(connection: Database): (tables: Rows[]) => void {
  const prepared = new WeakMap<Rows["columns"], Statement>();
  return (tables) => {
    for (const rows of tables) {
      const statement = prepared.get(rows.columns) ?? connection.prepare(insertSql("sqlite", rows, 1));
      prepared.set(rows.columns, statement);
      for (const row of rows.values) statement.run(row.map(toSqlite));
    }
  };
}

function unsyncedWrite(connection: Database): (sql: string, parameters: readonly SqlValue[]) => number {
  const prepared = new LRUCache<string, Statement>({
    max: 100,
    memoMethod: (sql) => connection.prepare(sql),
  });
  return (sql, parameters) => {
    connection.exec("PRAGMA synchronous = NORMAL");
    try {
      return prepared.memo(sql).run(parameters.map(toSqlite)).changes;
    } finally {
      connection.exec("PRAGMA synchronous = FULL");
    }
  };
}

export async function openSqlite(file: string): Promise<Store> {
  const factory = new PrismaBetterSqlite3({ url: file }, { timestampFormat: "unixepoch-ms" });
  const adapter = await factory.connect();
  const connection = Reflect.get(adapter, "client") as Database;
  connection.pragma("journal_mode = WAL");
  connection.pragma("synchronous = FULL");
  // Each checkpoint costs two more syncs, and copies the same few index pages. This is 8 MiB of log, not 4.
  connection.pragma("wal_autocheckpoint = 2000");
  // What is erased, or past its retention, must not linger in free pages.
  connection.pragma("secure_delete = ON");
  migrate(connection);

  const turn = new Mutex();
  takeTurns(adapter, connection, turn);
  const db = new PrismaClient({
    adapter: { provider: factory.provider, adapterName: factory.adapterName, connect: async () => adapter },
    ...CLIENT_OPTIONS,
  });
  await db.$connect();
  const insert = bulkInsert(connection);
  const insertAndCommit = connection.transaction(insert);
  const writeUnsynced = unsyncedWrite(connection);
  return {
    dialect: "sqlite",
    db,
    now: async () => new Date(),
    withWriter: (work) => turn.runExclusive(() => work(async (...tables) => insertAndCommit(tables))),
    insertWithin:
      (tx) =>
      async (...tables) => {
        // This fails once the transaction has ended or timed out. Until then, the connection is its own.
        await tx.$queryRaw`SELECT 1`;
        insert(tables);
      },
    writeUnsynced: (sql, parameters) => turn.runExclusive(() => writeUnsynced(sql, parameters)),
    scrub: () => turn.runExclusive(() => void connection.pragma("wal_checkpoint(TRUNCATE)")),
    close: () => db.$disconnect(),
  };
}
