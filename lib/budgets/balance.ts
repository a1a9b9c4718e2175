import type { Core } from "@/lib/core/core";
import { inDialect, type Reservation } from "./charges";
import { accountOf, type Limit } from "./limits";

/** Where a limit stands, in the ledger's units. */
export interface Balance {
  spent: number;
  reserved: number;
  raised: number;
}

const OWNER = { run: '"session"', agent: '"user"', workspace: "''" };

/** The three terms of a balance as SQL. `parametersOf` gives their parameters. */
function termsOf({ scope, unit }: Limit): string[] {
  const [spent, reserved] =
    unit === "usd" ? ['"nanos"', '"nanos"'] : ['"tokens"', '"inputTokens" + "outputTokens"'];
  return [
    `SELECT ${spent} FROM "ModelSpend" WHERE "scope" = ? AND "subject" = ? AND "span" = ?`,
    `SELECT SUM(${reserved}) FROM "ModelReservation" WHERE ${OWNER[scope]} = ?`,
    `SELECT SUM("amount") FROM "BudgetRaise" WHERE "account" = ? AND "state" = 'granted'`,
  ].map((query) => `COALESCE((${query}), 0)`);
}

function parametersOf(limit: Limit): string[] {
  return [limit.scope, limit.subject, limit.span, limit.subject, accountOf(limit)];
}

/** One statement, so that a call that ends meanwhile is counted as reserved or as spent, and never as neither. */
export async function readBalance({ db, store }: Core, limit: Limit): Promise<Balance> {
  const [spent, reserved, raised] = termsOf(limit).map((term) => `CAST(${term} AS BIGINT)`);
  const sql = `SELECT ${spent} AS "spent", ${reserved} AS "reserved", ${raised} AS "raised"`;
  const [row] = await db.$queryRawUnsafe<[Record<keyof Balance, bigint>]>(
    inDialect(store.dialect, sql),
    ...parametersOf(limit),
  );
  return { spent: Number(row.spent), reserved: Number(row.reserved), raised: Number(row.raised) };
}

const COLUMNS = [
  "id",
  "at",
  "user",
  "session",
  "provider",
  "model",
  "inputTokens",
  "outputTokens",
  "nanos",
] as const;
const INSERT = `INSERT INTO "ModelReservation" ("${COLUMNS.join('","')}", "seenAt") SELECT ${"?, ".repeat(COLUMNS.length)}?`;

/**
 * Stores the reservation if every limit has anything left after what is spent and reserved. The check and
 * the write are one statement, which is all that a call waits for before it is forwarded. It does not wait
 * for the disk: only a power cut can lose the row, and a call that ends is charged with or without it.
 */
export async function reserveWithin(
  { store }: Core,
  reservation: Reservation,
  limits: readonly Limit[],
): Promise<boolean> {
  const conditions = limits.map((limit) => {
    const [spent, reserved, raised] = termsOf(limit);
    return ` AND ${spent} + ${reserved} - ${raised} < CAST(? AS BIGINT)`;
  });
  const stored = await store.writeUnsynced(
    inDialect(store.dialect, `${INSERT} WHERE 1 = 1${conditions.join("")}`),
    [
      ...COLUMNS.map((column) => reservation[column]),
      new Date(),
      ...limits.flatMap((limit) => [...parametersOf(limit), limit.amount]),
    ],
  );
  return stored === 1;
}
