export const UNITS = ["usd", "tokens"] as const;
export type Unit = (typeof UNITS)[number];

/** Money is counted in whole billionths of a dollar, so that sums are exact. */
const NANOS_IN_A_DOLLAR = 1e9;

export const toNanos = (usd: number): number => Math.round(usd * NANOS_IN_A_DOLLAR);
export const toDollars = (nanos: number | bigint): number => Number(nanos) / NANOS_IN_A_DOLLAR;

/** What the ledger counts, as people and the API state it: dollars, or tokens. */
export const stated = (count: number, unit: Unit): number => (unit === "usd" ? toDollars(count) : count);

/** Cents, and more digits for the small amounts that single calls cost. */
export function formatDollars(usd: number): string {
  const maximumFractionDigits = usd >= 1 ? 2 : usd >= 0.001 ? 4 : 6;
  return `$${usd.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits })}`;
}

export function formatAmount(amount: number, unit: Unit): string {
  return unit === "usd" ? formatDollars(amount) : `${amount.toLocaleString("en-US")} tokens`;
}
