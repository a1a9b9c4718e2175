import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import type { Dialect } from "../types";

/** A PostgreSQL server on which tests may create databases. `npm test` starts one if it can. */
const POSTGRES_URL = process.env.TEST_POSTGRES_URL;

export const TEST_DIALECTS: Dialect[] = POSTGRES_URL ? ["sqlite", "postgresql"] : ["sqlite"];

export async function runSql(url: string, sql: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** An empty data directory and, for PostgreSQL, an empty database. */
export async function scratchDatabase(dialect: Dialect = "sqlite", server = POSTGRES_URL) {
  const dataDir = mkdtempSync(join(tmpdir(), "countersign-"));
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  if (dialect === "postgresql") await runSql(server!, `CREATE DATABASE ${name}`);
  return {
    dataDir,
    databaseUrl: dialect === "postgresql" ? new URL(`/${name}`, server).href : undefined,
    async remove() {
      rmSync(dataDir, { recursive: true, force: true });
      if (dialect === "postgresql") await runSql(server!, `DROP DATABASE ${name} WITH (FORCE)`);
    },
  };
}
