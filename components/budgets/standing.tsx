import type { ReactNode } from "react";
import type { client, Output } from "@/components/api/client";
import { formatCompact } from "@/components/ui/format";
import { Meter } from "@/components/ui/meter";
import { formatDollars, type Unit } from "@/lib/budgets/amounts";

export type Budget = Output<typeof client.budgets.get>;

export const ON_EXCEED_LABELS = { block: "Block", approval: "Ask for approval" };

export const formatIn = (unit: Unit): ((amount: number) => string) =>
  unit === "usd" ? formatDollars : formatCompact;

/** Such as "$20.00 a day for each user". */
export function describeBudget({ limit, unit, period, scope }: Budget): string {
  const amount = formatIn(unit)(limit) + (unit === "tokens" ? " tokens" : "");
  const when = { day: "a day", month: "a month", total: "in total" }[period];
  return `${amount} ${when} for ${{ run: "each run", agent: "each user", workspace: "the workspace" }[scope]}`;
}

/** The end of a session's id, which is the part that differs. */
export const shortSession = (id: string): string => `run ${id.slice(-8)}`;

export function subjectLabel({ scope }: Budget, subject: string): string {
  return { run: shortSession(subject), agent: subject, workspace: "Everyone" }[scope];
}

export function SpendMeter({
  spent,
  allowed,
  unit,
}: {
  spent: number;
  allowed: number;
  unit: Unit;
}): ReactNode {
  const format = formatIn(unit);
  const tone = spent >= allowed ? "danger" : spent >= 0.8 * allowed ? "warning" : "accent";
  return (
    <span className="inline-flex items-center gap-2.5 align-middle tabular-nums">
      <Meter value={spent} max={allowed} tone={tone} className="w-24" />
      <span>
        {format(spent)} <span className="text-muted">of {format(allowed)}</span>
      </span>
    </span>
  );
}
