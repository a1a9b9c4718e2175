import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "@/lib/base/errors";
import { packagePath } from "@/lib/base/package-root";
import type { Dialect } from "./types";

export interface Migration {
  name: string;
  sql: string;
}

export const CREATE_LEDGER = 'CREATE TABLE IF NOT EXISTS "_migrations" ("name" TEXT NOT NULL PRIMARY KEY)';

export function readMigrations(dialect: Dialect): Migration[] {
  const directory = packagePath("prisma/migrations", dialect);
  return readdirSync(directory)
    .sort()
    .map((name) => ({ name, sql: readFileSync(join(directory, name), "utf8") }));
}

/** The migrations still to run. A database from a newer release is refused, not guessed at. */
export function pendingMigrations(dialect: Dialect, applied: readonly string[], upTo?: string): Migration[] {
  const known = readMigrations(dialect);
  const unknown = applied.find((name) => !known.some((migration) => migration.name === name));
  if (unknown) {
    throw new Refusal(
      "CONFLICT",
      `The database was migrated by a newer Countersign (${unknown}). Upgrade this server, or restore a backup made by this version.`,
    );
  }
  return known.filter(({ name }) => !applied.includes(name) && (upTo === undefined || name <= upTo));
}
