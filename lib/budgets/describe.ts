import { modelAnswers } from "@/lib/answers/models";
import type { Question } from "@/lib/approvals/requests";
import { formatAmount, stated } from "./amounts";
import type { Balance } from "./balance";
import type { Limit } from "./limits";

const formatCount = (count: number, { unit }: Limit): string => formatAmount(stated(count, unit), unit);

export const nameOfLimit = ({ budget }: Limit): string =>
  budget ? `the budget "${budget}"` : "this run's budget";

export function describeUsedUp(limit: Limit, { spent, raised }: Balance): string {
  return modelAnswers.usedUp(
    nameOfLimit(limit),
    formatCount(spent, limit),
    formatCount(limit.amount + raised, limit),
  );
}

/** What the approver reads. */
export function describeRaise(
  limit: Limit,
  { spent, raised }: Balance,
  amount: number,
  { user, model }: { user: string; model: string },
): Pick<Question, "title" | "facts" | "target" | "href"> {
  const { budget, scope, period, span } = limit;
  const allowed = limit.amount + raised;
  const whom = { run: `One run of ${user}`, agent: `Every run of ${user}`, workspace: "Everyone" }[scope];
  return {
    title: `Raise ${budget ? nameOfLimit(limit) : `the budget of ${user}'s run`} by ${formatCount(amount, limit)}`,
    target: budget ?? "run budget",
    href: budget ? `/console/budgets/${budget}` : "/console/budgets?tab=runs",
    facts: [
      { label: "Spent", value: formatCount(spent, limit) },
      { label: "Limit", value: formatCount(allowed, limit) },
      { label: "Limit if approved", value: formatCount(allowed + amount, limit) },
      { label: "Applies to", value: whom },
      { label: "Period", value: period === "total" ? "In total" : `${span} (UTC)` },
      { label: "Model", value: model },
    ],
  };
}

/** When the limit's span ends and a new one begins, if ever. */
export function renewalOf({ period, span }: Limit): string | undefined {
  if (period === "total") return undefined;
  const start = new Date(span);
  if (period === "day") start.setUTCDate(start.getUTCDate() + 1);
  else start.setUTCMonth(start.getUTCMonth() + 1);
  return start.toISOString().replace(".000", "");
}
