import { join } from "node:path";
import { isRefusal, messageOf, Refusal } from "@/lib/base/errors";
import type { Transfer } from "./transfer";
import type { Store } from "./types";

export interface StoreLocation {
  dataDir: string;
  databaseUrl?: string;
}

export const sqliteFile = (dataDir: string): string => join(dataDir, "countersign.db");

/** Opens and migrates PostgreSQL if a URL is given, and otherwise SQLite in the data directory. */
export async function openStore({ dataDir, databaseUrl }: StoreLocation): Promise<Store> {
  const file = sqliteFile(dataDir);
  try {
    return databaseUrl
      ? await (await import("./postgres")).openPostgres(databaseUrl)
      : await (await import("./sqlite")).openSqlite(file);
  } catch (cause) {
    if (isRefusal(cause)) throw cause;
    const advice = databaseUrl
      ? "Check that PostgreSQL is running and that --database-url is right."
      : `Check that ${file} is a Countersign database and that its disk has room.`;
    throw new Refusal("SERVICE_UNAVAILABLE", `The database did not open: ${messageOf(cause)}. ${advice}`, {
      cause,
    });
  }
}

export async function openTransfer({ dataDir, databaseUrl }: StoreLocation): Promise<Transfer> {
  return databaseUrl
    ? (await import("./postgres-transfer")).postgresTransfer(databaseUrl)
    : (await import("./sqlite-transfer")).sqliteTransfer(sqliteFile(dataDir));
}
