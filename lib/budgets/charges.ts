import type { Note } from "@/lib/chain/log";
import { PERIODS, SCOPES } from "@/lib/documents/kinds/budget";
import { insertStatements } from "@/lib/store/insert";
import type { Dialect, Tx } from "@/lib/store/types";
import { toDollars } from "./amounts";
import { type Spender, spanOf, subjectIn } from "./limits";

/** A model call at the most that it should cost. */
export interface Reservation extends Spender {
  id: string;
  at: Date;
  provider: string;
  model: string;
  inputTokens: number;
  outputTokens: number;
  /** Null when the model has no price. */
  nanos: number | null;
}

/**
 * Where a charge's figures come from: the provider's usage fields, a guess for an answer that ended
 * without them, the reservation of a call that was lost with its server, or a call that failed and is free.
 */
export const BASES = ["reported", "estimated", "reserved", "failed"] as const;

export interface Charge extends Reservation {
  cacheReadTokens: number;
  cacheWriteTokens: number;
  basis: (typeof BASES)[number];
}

export const tokensOf = ({ inputTokens, outputTokens }: Reservation): number => inputTokens + outputTokens;

/** The charge for a call of which nothing is known but its reservation. */
export function chargeInFull(reservation: Reservation): Charge {
  return { ...reservation, cacheReadTokens: 0, cacheWriteTokens: 0, basis: "reserved" };
}

const CALL_COLUMNS = [
  ...["id", "at", "user", "session", "provider", "model", "basis", "nanos"],
  ...["inputTokens", "cacheReadTokens", "cacheWriteTokens", "outputTokens"],
] as (keyof Charge)[];

const KEY_COLUMNS = ["scope", "subject", "span"];
const SUM_COLUMNS = ["nanos", "tokens", "calls", "unpriced"];
const ADD_TO_SUMS = ` ON CONFLICT ("${KEY_COLUMNS.join('","')}") DO UPDATE SET ${SUM_COLUMNS.map(
  (column) => `"${column}" = "ModelSpend"."${column}" + excluded."${column}"`,
).join()}`;

/** Numbers the `?` placeholders where the database wants that. */
export function inDialect(dialect: Dialect, sql: string): string {
  let index = 0;
  return dialect === "sqlite" ? sql : sql.replaceAll("?", () => `$${++index}`);
}

/** Every total is kept whether or not a budget reads it, so a new budget counts what came before it. */
function spendRows(charges: readonly Charge[]): (string | number)[][] {
  const sums = new Map<string, number[]>();
  for (const charge of charges) {
    const { nanos } = charge;
    const added = [nanos ?? 0, tokensOf(charge), 1, nanos === null ? 1 : 0];
    const owners = SCOPES.map((scope) => [scope, subjectIn(scope, charge)]);
    for (const owner of [...owners, ["model", `${charge.provider}/${charge.model}`]]) {
      for (const period of PERIODS) {
        const key = [...owner, spanOf(period, charge.at)].join("\n");
        const sum = sums.get(key);
        sums.set(
          key,
          added.map((value, column) => value + (sum?.[column] ?? 0)),
        );
      }
    }
  }
  // Every replica locks the rows in one order, so that none can deadlock with another.
  return [...sums].sort(([a], [b]) => (a < b ? -1 : 1)).map(([key, sum]) => [...key.split("\n"), ...sum]);
}

/** Turns reservations into charges. A call's id is stored once, so none is charged twice. */
export async function writeCharges(
  dialect: Dialect,
  tx: Tx,
  note: Note,
  offered: readonly Charge[],
): Promise<void> {
  const values = offered.map((charge) => CALL_COLUMNS.map((column) => charge[column]));
  const stored = new Set<string>();
  for (const { sql, parameters } of insertStatements(dialect, {
    table: "ModelCall",
    columns: CALL_COLUMNS,
    values,
  })) {
    const rows = await tx.$queryRawUnsafe<{ id: string }[]>(
      `${sql} ON CONFLICT DO NOTHING RETURNING "id"`,
      ...parameters,
    );
    for (const { id } of rows) stored.add(id);
  }
  const charges = offered.filter(({ id }) => stored.delete(id));
  const removal = `DELETE FROM "ModelReservation" WHERE "id" IN (${offered.map(() => "?").join()})`;
  await tx.$executeRawUnsafe(inDialect(dialect, removal), ...offered.map(({ id }) => id));

  const columns = [...KEY_COLUMNS, ...SUM_COLUMNS];
  const spend = spendRows(charges.filter(({ basis }) => basis !== "failed"));
  for (const { sql, parameters } of insertStatements(dialect, {
    table: "ModelSpend",
    columns,
    values: spend,
  })) {
    await tx.$executeRawUnsafe(sql + ADD_TO_SUMS, ...parameters);
  }
  for (const { id, at, user, session, provider, model, nanos, ...counts } of charges) {
    const details = { call: id, model, ...counts, usd: nanos === null ? null : toDollars(nanos) };
    note({
      kind: "model.called",
      at: at.getTime(),
      user,
      session,
      source: "proxy",
      target: provider,
      details,
    });
  }
}
