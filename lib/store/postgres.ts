import { PrismaPg } from "@prisma/adapter-pg";
import { type ClientBase, Pool, type PoolClient } from "pg";
import { sha256 } from "@/lib/base/digest";
import { PrismaClient } from "./generated/postgresql/client";
import { insertStatements } from "./insert";
import { CREATE_LEDGER, pendingMigrations } from "./migrations";
import { postgresNotices } from "./postgres-notices";
import { withGuardedTransactions } from "./postgres-transactions";
import { CLIENT_OPTIONS, type Db, type Insert, type SqlValue, type Store, type Tx } from "./types";

const PREPARED_PARAMETERS = 1000;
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

/** The driver would write a Date in local time, and Prisma reads the column as UTC. */
const toPostgres = (value: SqlValue): SqlValue => (value instanceof Date ? value.toISOString() : value);

function bulkInsert(connection: PoolClient): Insert {
  return async (...tables) => {
    const statements = tables.flatMap((rows) => insertStatements("postgresql", rows));
    if (statements.length > 1) await connection.query("BEGIN");
    for (const { sql, parameters } of statements) {
      // Small batches come in few shapes, and each connection then plans a shape once.
      const name = parameters.length <= PREPARED_PARAMETERS ? sha256(sql).slice(0, 32) : undefined;
      await connection.query({ name, text: sql, values: parameters.map(toPostgres) });
    }
    if (statements.length > 1) await connection.query("COMMIT");
  };
}

/** The rows travel as one JSON value, as Prisma and the planner both pay for every parameter. */
function insertWithin(tx: Tx): Insert {
  return async (...tables) => {
    for (const { table, columns, values } of tables) {
      const records = values.map((row) => Object.fromEntries(columns.map((column, at) => [column, row[at]])));
      const names = `"${columns.join('","')}"`;
      await tx.$executeRawUnsafe(
        `INSERT INTO "${table}" (${names}) SELECT ${names} FROM json_populate_recordset(NULL::"${table}", $1::json)`,
        JSON.stringify(records),
      );
    }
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
      const { rows } = await pool.query<{ count: string }>({
        name: sha256(sql).slice(0, 32),
        // The setting lasts to the end of this statement's own transaction.
        text: `WITH written AS (${sql} RETURNING 1) SELECT count(*), set_config('synchronous_commit', 'off', true) FROM written`,
        values: parameters.map(toPostgres),
      });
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
