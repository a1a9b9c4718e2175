import { PrismaPg } from "@prisma/adapter-pg";
import { type ClientBase, Pool, type PoolClient, type QueryConfig } from "pg";
import { sha256 } from "@/lib/base/digest";
import { PrismaClient } from "./generated/postgresql/client";
import { CREATE_LEDGER, pendingMigrations } from "./migrations";
import { postgresNotices } from "./postgres-notices";
import { withGuardedTransactions } from "./postgres-transactions";
import { CLIENT_OPTIONS, type Db, type Insert, type Rows, type SqlValue, type Store, type Tx } from "./types";

const MIGRATION_LOCK = 8420;
/** A connection to a host that has vanished never fails by itself. */
const QUERY_TIMEOUT_MS = 120_000;

/**
 * Code that locks a row and then reads counts on seeing what was committed meanwhile. And a replica that
 * vanished in a transaction would otherwise keep its locks until TCP notices, which takes hours.
 */
const SESSION_SETTINGS = `SET default_transaction_isolation = 'read committed';
  SET idle_in_transaction_session_timeout = ${CLIENT_OPTIONS.transactionOptions.timeout}`;

/** A lost connection also fails the query that was using it, and that is where it is reported. */
const reportedElsewhere = (): void => {};

/** After a failure the connection is closed rather than reused, which rolls back whatever was open. */
async function withConnection<T>(pool: Pool, work: (connection: PoolClient) => Promise<T>): Promise<T> {
  const connection = await pool.connect();
  try {
    const result = await work(connection);
    connection.release();
    return result;
  } catch (error) {
    connection.release(true);
    throw error;
  }
}

/** Runs inside the caller's transaction. */
export async function migrate(connection: ClientBase, upTo?: string): Promise<void> {
  // Replicas that start together queue here, and all but the first find nothing left to do.
  await connection.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
  await connection.query(CREATE_LEDGER);
  const { rows } = await connection.query<{ name: string }>('SELECT "name" FROM "_migrations"');
  const applied = rows.map((row) => row.name);
  for (const { name, sql } of pendingMigrations("postgresql", applied, upTo)) {
    await connection.query(sql);
    await connection.query('INSERT INTO "_migrations" VALUES ($1)', [name]);
  }
}

/** The driver would write a Date in local time, where Prisma reads UTC. PostgreSQL's JSON refuses a lone surrogate. */
function toPostgres(value: SqlValue): SqlValue {
  if (typeof value === "string") return value.toWellFormed();
  return value instanceof Date ? value.toISOString() : value;
}

/** The rows travel as one JSON value, as the driver, Prisma and the planner all pay for every parameter. */
function insertOf({ table, columns, values }: Rows): { sql: string; json: string } {
  const records = values.map((row) => {
    const record: Record<string, unknown> = {};
    columns.forEach((column, at) => {
      record[column] = toPostgres(row[at] ?? null);
    });
    return record;
  });
  const names = `"${columns.join('","')}"`;
  return {
    sql: `INSERT INTO "${table}" (${names}) SELECT ${names} FROM json_populate_recordset(NULL::"${table}", $1::json)`,
    json: JSON.stringify(records),
  };
}

const prepared = (text: string, values: SqlValue[]): QueryConfig => ({
  name: sha256(text).slice(0, 32),
  text,
  values,
});

function bulkInsert(connection: PoolClient): Insert {
  return async (...tables) => {
    if (tables.length > 1) await connection.query("BEGIN");
    for (const { sql, json } of tables.map(insertOf)) await connection.query(prepared(sql, [json]));
    if (tables.length > 1) await connection.query("COMMIT");
  };
}

function insertWithin(tx: Tx): Insert {
  return async (...tables) => {
    for (const { sql, json } of tables.map(insertOf)) await tx.$executeRawUnsafe(sql, json);
  };
}

export async function openPostgres(url: string): Promise<Store> {
  const config = {
    connectionString: url,
    connectionTimeoutMillis: 5000,
    keepAlive: true,
    query_timeout: QUERY_TIMEOUT_MS,
  };
  const pool = new Pool({
    ...config,
    onConnect: (connection) => connection.on("error", reportedElsewhere).query(SESSION_SETTINGS),
  });
  pool.on("error", reportedElsewhere).on("release", (error, connection) => {
    // Prisma hands a connection back even if its ROLLBACK timed out. The next write would join that transaction.
    if (!error && connection.getTransactionStatus() !== "I") void connection.end();
  });
  await withConnection(pool, async (connection) => {
    await connection.query("BEGIN");
    await migrate(connection);
    await connection.query("COMMIT");
  });

  const client = new PrismaClient({
    adapter: withGuardedTransactions(new PrismaPg(pool)),
    ...CLIENT_OPTIONS,
  });
  const db = client as unknown as Db;
  const notices = postgresNotices(config, pool);
  return {
    dialect: "postgresql",
    db,
    notices,
    async now(tx = db) {
      const [{ ms }] = await tx.$queryRaw<[{ ms: number }]>`
        SELECT (extract(epoch FROM clock_timestamp()) * 1000)::float8 AS ms`;
      return new Date(ms);
    },
    withWriter: (work) => withConnection(pool, (connection) => work(bulkInsert(connection))),
    insertWithin,
    async writeUnsynced(sql, parameters) {
      // The setting lasts to the end of this statement's own transaction.
      const text = `WITH written AS (${sql} RETURNING 1) SELECT count(*), set_config('synchronous_commit', 'off', true) FROM written`;
      const { rows } = await pool.query<{ count: string }>(prepared(text, parameters.map(toPostgres)));
      return Number(rows[0]?.count);
    },
    // Old row versions go with autovacuum, and the write-ahead log with its own retention.
    scrub: async () => {},
    async close() {
      await notices.close();
      await db.$disconnect();
      await pool.end();
    },
  };
}
