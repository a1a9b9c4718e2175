import { type StoreLocation, sqliteFile } from "@/lib/store/open";
import type { Dialect } from "@/lib/store/types";

export type RecordRow = [
  id: string,
  at: number,
  source: string | null,
  effect: string | null,
  ref: string | null,
  details: string | null,
];

interface Reader {
  rows<Row>(sql: string, parameters: number[]): Promise<Row[]>;
  close(): Promise<unknown>;
}

/** Each page is its own short read, so that none holds back a checkpoint, a vacuum or an erasure. */
const PAGE_ROWS = 2000;

/** Times travel as milliseconds, which is how SQLite stores them. */
const TIMES: Record<Dialect, { column: string; parameter(position: number): string }> = {
  sqlite: { column: '"at"', parameter: () => "?" },
  postgresql: {
    column: '(extract(epoch FROM "at") * 1000)::float8',
    parameter: (position) => `(timestamp 'epoch' + $${position}::bigint * interval '1 millisecond')`,
  },
};

async function openReader({ dataDir, databaseUrl }: StoreLocation): Promise<Reader> {
  if (databaseUrl) {
    const { Client } = await import("pg");
    const client = new Client({ connectionString: databaseUrl, connectionTimeoutMillis: 5000 });
    await client.connect();
    return {
      rows: async <Row>(text: string, values: number[]) =>
        (await client.query({ text, values, rowMode: "array" })).rows as Row[],
      close: () => client.end(),
    };
  }
  const { default: Database } = await import("better-sqlite3");
  const connection = new Database(sqliteFile(dataDir), { readonly: true });
  return {
    rows: async <Row>(sql: string, parameters: number[]) =>
      connection.prepare(sql).raw().all(parameters) as Row[],
    close: async () => connection.close(),
  };
}

/** The decisions made from `since` until just before `until`, newest first, over a connection of their own. */
export async function* readDecisions(
  location: StoreLocation,
  since: number,
  until: number,
): AsyncGenerator<RecordRow[]> {
  const { column, parameter } = TIMES[location.databaseUrl ? "postgresql" : "sqlite"];
  const span = `FROM "AuditRecord" WHERE "at" >= ${parameter(1)} AND "at" < ${parameter(2)}`;
  const pageStart = `SELECT ${column} ${span} ORDER BY "at" DESC LIMIT 1 OFFSET ${PAGE_ROWS}`;
  // The concatenation keeps the planner on the index of times.
  const page = `SELECT "id", ${column}, "source", "effect", "ref", "details" ${span} AND "kind" || '' = 'decision' ORDER BY "at" DESC`;
  const reader = await openReader(location);
  try {
    for (let end = until; end > since; ) {
      const [[start] = [since]] = await reader.rows<[number]>(pageStart, [since, end]);
      yield await reader.rows<RecordRow>(page, [start, end]);
      end = start;
    }
  } finally {
    await reader.close();
  }
}
