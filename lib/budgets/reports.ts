import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { type Budget, ON_EXCEED, PERIODS, SCOPES } from "@/lib/documents/kinds/budget";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Row } from "@/lib/store/types";
import { stated, toDollars, UNITS } from "./amounts";
import { readBalance } from "./balance";
import { budgetLimit, type Limit, spanOf } from "./limits";

/** Where one subject stands against one limit, in dollars or tokens. */
export const standingSchema = z.object({
  subject: z.string().describe("A user's name or a session's id. Empty for the workspace."),
  spent: z.number(),
  reserved: z.number().describe("Held for calls in flight."),
  raised: z.number().describe("Added by approvals."),
  allowed: z.number().describe("The limit with its raises."),
});

export const budgetReport = z.object({
  name: z.string(),
  description: z.string().optional(),
  scope: z.enum(SCOPES),
  period: z.enum(PERIODS),
  onExceed: z.enum(ON_EXCEED),
  unit: z.enum(UNITS),
  limit: z.number(),
  standings: z.array(standingSchema).describe("Those who have spent the most in this period."),
});

export async function readStandingAgainst(
  core: Core,
  limit: Limit,
): Promise<z.output<typeof standingSchema>> {
  const { spent, reserved, raised } = await readBalance(core, limit);
  const { subject, unit, amount } = limit;
  return {
    subject,
    spent: stated(spent, unit),
    reserved: stated(reserved, unit),
    raised: stated(raised, unit),
    allowed: stated(amount + raised, unit),
  };
}

/** A budget for each run is shown by the latest runs that it limits. */
const RECENT_RUNS = 500;

async function biggestSpenders({ db }: Core, budget: Budget, count: number, now: Date): Promise<string[]> {
  const { scope, users, roles, limit, period } = budget.spec;
  if (scope === "workspace") return [""];
  let subjects: string[] | undefined;
  if (users.length + roles.length > 0) {
    const holders = await db.userRole.findMany({ where: { role: { in: roles } } });
    subjects = [...users, ...holders.map((holder) => holder.user)];
  }
  if (scope === "run") {
    const where = { user: subjects && { in: subjects } };
    const calls = await db.modelCall.findMany({
      where,
      select: { session: true },
      orderBy: { id: "desc" },
      take: RECENT_RUNS,
    });
    subjects = [...new Set(calls.map(({ session }) => session))];
  }
  const rows = await db.modelSpend.findMany({
    where: { scope, span: spanOf(period, now), subject: subjects && { in: subjects } },
    orderBy: limit.usd === undefined ? { tokens: "desc" } : { nanos: "desc" },
    take: count,
  });
  return rows.map(({ subject }) => subject);
}

async function reportOn(core: Core, budget: Budget, count: number): Promise<z.output<typeof budgetReport>> {
  const now = new Date();
  const { scope, period, onExceed, unit, amount } = budgetLimit(budget, "", now);
  const subjects = await biggestSpenders(core, budget, count, now);
  const standings = await Promise.all(
    subjects.map((subject) => readStandingAgainst(core, budgetLimit(budget, subject, now))),
  );
  return { ...budget.metadata, scope, period, onExceed, unit, limit: stated(amount, unit), standings };
}

export async function listBudgets(core: Core): Promise<z.output<typeof budgetReport>[]> {
  const { config } = await core.live.current();
  return Promise.all([...config.documents.Budget.values()].map((budget) => reportOn(core, budget, 1)));
}

export async function getBudget(core: Core, name: string): Promise<z.output<typeof budgetReport>> {
  const budget = (await core.live.current()).config.documents.Budget.get(name);
  if (budget) return reportOn(core, budget, 25);
  throw new Refusal(
    "NOT_FOUND",
    `There is no budget named "${name}". See the names with: strazactl budgets list`,
  );
}

export const totalsSchema = z.object({
  usd: z.number(),
  tokens: z.number(),
  calls: z.number(),
  unpriced: z.number().describe("Calls of a model without a price, which `usd` leaves out."),
});
export type Totals = z.output<typeof totalsSchema>;

export function totalsOf(row: Row.ModelSpend | null | undefined): Totals {
  const { nanos = 0, tokens = 0, calls = 0, unpriced = 0 } = row ?? {};
  return { usd: toDollars(nanos), tokens: Number(tokens), calls: Number(calls), unpriced: Number(unpriced) };
}

export const spendQuery = z.object({
  scope: z.enum(SCOPES).default("workspace"),
  subject: z
    .string()
    .regex(/^[^\0]*$/)
    .default(""),
  days: z.int().min(1).max(366).default(31),
});

export const spendReport = z.object({
  today: totalsSchema,
  month: totalsSchema,
  total: totalsSchema,
  days: z.array(totalsSchema.extend({ at: z.date() })),
});

export async function readSpend(
  { db }: Core,
  { scope, subject, days }: z.output<typeof spendQuery>,
): Promise<z.output<typeof spendReport>> {
  const today = new Date(spanOf("day", new Date()));
  const dates = Array.from(
    { length: days },
    (_, index) => new Date(+today - (days - 1 - index) * DAY_SECONDS * 1000),
  );
  const spans = ["total", spanOf("month", today), ...dates.map((at) => spanOf("day", at))];
  const rows = await db.modelSpend.findMany({ where: { scope, subject, span: { in: spans } } });
  const totalsIn = (span: string): Totals => totalsOf(rows.find((row) => row.span === span));
  return {
    today: totalsIn(spanOf("day", today)),
    month: totalsIn(spanOf("month", today)),
    total: totalsIn("total"),
    days: dates.map((at) => ({ at, ...totalsIn(spanOf("day", at)) })),
  };
}

export const breakdownQuery = z.object({
  by: z.enum(["user", "model"]).default("user"),
  period: z.enum(PERIODS).default("month"),
});

export async function readBreakdown(
  { db }: Core,
  { by, period }: z.output<typeof breakdownQuery>,
): Promise<(Totals & { name: string })[]> {
  const rows = await db.modelSpend.findMany({
    where: { scope: by === "user" ? "agent" : "model", span: spanOf(period, new Date()) },
    orderBy: [{ nanos: "desc" }, { tokens: "desc" }],
    take: 100,
  });
  return rows.map((row) => ({ name: row.subject, ...totalsOf(row) }));
}
