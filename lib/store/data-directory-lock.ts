import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { hasCode, Refusal } from "@/lib/base/errors";

/** Keeps a second server off one SQLite database. The system frees the lock however the process ends. */
export function lockDataDirectory(dataDir: string): () => void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = new Database(join(dataDir, "server.lock"), { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (!hasCode(error, "SQLITE_BUSY")) throw error;
    throw new Refusal(
      "CONFLICT",
      `Another server is already using the data directory ${dataDir}. Stop it, choose another --data-dir, or run replicas on PostgreSQL with --database-url.`,
    );
  }
  return () => void lock.close();
}
