import type { Budget, OnExceed, Period, Scope } from "@/lib/documents/kinds/budget";
import type { Config } from "@/lib/live/config";
import { toNanos, type Unit } from "./amounts";

/** Who makes a model call. */
export interface Spender {
  user: string;
  session: string;
}

/** The limit that `straza run --budget` sets. */
export interface RunLimit {
  nanos: number;
  onExceed: OnExceed;
}

/** One budget, as it applies to one subject in one span of time. Amounts are in the ledger's units. */
export interface Limit {
  /** Absent for a run's own limit. */
  budget?: string;
  scope: Scope;
  subject: string;
  period: Period;
  span: string;
  unit: Unit;
  amount: number;
  raiseBy: number;
  onExceed: OnExceed;
  approvers: string[];
}

export function spanOf(period: Period, at: Date): string {
  return period === "total" ? period : at.toISOString().slice(0, period === "day" ? 10 : 7);
}

export function subjectIn(scope: Scope, { user, session }: Spender): string {
  return { run: session, agent: user, workspace: "" }[scope];
}

/** What raises are filed under. A raise ends with its span, and when the budget changes its unit. */
export function accountOf({ budget = "", unit, scope, subject, span }: Limit): string {
  return [budget, unit, scope, subject, span].join(" ");
}

function appliesTo({ spec }: Budget, user: string, roles: readonly string[]): boolean {
  if (spec.users.length + spec.roles.length === 0) return true;
  return spec.users.includes(user) || spec.roles.some((role) => roles.includes(role));
}

const countIn = ({ usd = 0, tokens }: Budget["spec"]["limit"]): number => tokens ?? toNanos(usd);

export function budgetLimit({ metadata, spec }: Budget, subject: string, at: Date): Limit {
  return {
    budget: metadata.name,
    scope: spec.scope,
    subject,
    period: spec.period,
    span: spanOf(spec.period, at),
    unit: spec.limit.usd === undefined ? "tokens" : "usd",
    amount: countIn(spec.limit),
    raiseBy: countIn(spec.raise_by ?? spec.limit),
    onExceed: spec.on_exceed,
    approvers: spec.approvers,
  };
}

export function runLimit(session: string, { nanos, onExceed }: RunLimit): Limit {
  const own = { scope: "run", subject: session, period: "total", span: "total", unit: "usd" } as const;
  return { ...own, amount: nanos, raiseBy: nanos, onExceed, approvers: [] };
}

/** Every limit that a call must fit. */
export function limitsOn(
  config: Config,
  spender: Spender & { roles: readonly string[]; limit?: RunLimit },
  at: Date,
): Limit[] {
  const limits = [...config.documents.Budget.values()]
    .filter((budget) => appliesTo(budget, spender.user, spender.roles))
    .map((budget) => budgetLimit(budget, subjectIn(budget.spec.scope, spender), at));
  return spender.limit ? [runLimit(spender.session, spender.limit), ...limits] : limits;
}
