import { withdraw } from "@/lib/approvals/ending";
import { announce } from "@/lib/approvals/opening";
import { ask, consume, readRequest } from "@/lib/approvals/requests";
import { isRefusal } from "@/lib/base/errors";
import { type Actor, SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { LiveState } from "@/lib/live/live";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Agent } from "@/lib/sessions/standing";
import type { Row } from "@/lib/store/types";
import { stated, type Unit } from "./amounts";
import type { Balance } from "./balance";
import { describeRaise } from "./describe";
import { accountOf, budgetLimit, type Limit } from "./limits";

const SWEEP_MS = 5000;

export type Asked =
  | { state: "asked"; ref: string }
  /** The limit was raised since its balance was read. */
  | { state: "overtaken" }
  | { state: "unroutable"; cause: string };

export type RaiseOutcome =
  { state: "asked" | "granted" | "expired" } | { state: "denied"; by: string; reason?: string };

/** Kept with the request. */
interface Payload {
  target: string;
  unit: Unit;
  budget?: string;
  terms: string;
}

const termsOf = ({ unit, scope, period, amount, raiseBy, onExceed, approvers }: Limit): string =>
  JSON.stringify([unit, scope, period, amount, raiseBy, onExceed, approvers]);

/** Whether the budget is still as the request shows it. If not, other people may have to decide, or nobody. */
function isCurrent({ config }: LiveState, { budget, terms }: Payload): boolean {
  if (budget === undefined) return true;
  const published = config.documents.Budget.get(budget);
  return published !== undefined && termsOf(budgetLimit(published, "", new Date())) === terms;
}

async function takeBack(core: Core, ref: string, by: Actor): Promise<void> {
  await core.audit.transaction(async (tx, note) => withdraw(tx, note, ref, by, await core.store.now(tx)));
  announce(core, ref);
}

/** Takes a request back when it turns out not to be needed. */
class Overtaken extends Error {}

/** Whole steps, and enough of them that the held call can go on. */
function raiseNeeded({ amount, raiseBy }: Limit, { spent, raised }: Balance): number {
  return raiseBy * (Math.floor((spent - amount - raised) / raiseBy) + 1);
}

/** Opens the limit's request, or joins it. A recent denial stands, so that a loop cannot flood the approvers. */
export async function askForRaise(
  core: Core,
  limit: Limit,
  balance: Balance,
  agent: Agent,
  model: string,
): Promise<Asked> {
  const account = accountOf(limit);
  const latest = await core.db.budgetRaise.findFirst({ where: { account }, orderBy: { ref: "desc" } });
  if (latest && (await settleRaise(core, latest.ref)).state === "denied") {
    const age = latest.settledAt ? Date.now() - latest.settledAt.getTime() : 0;
    if (age < core.settings.models.askAgainSeconds * 1000) return { state: "asked", ref: latest.ref };
  }

  const user = agent.account.name;
  const amount = raiseNeeded(limit, balance);
  const shown = describeRaise(limit, balance, amount, { user, model });
  try {
    const ref = await core.audit.transaction(async (tx, note) => {
      const { ref } = await ask(core, tx, note, {
        ...shown,
        kind: "budget",
        key: `${account} ${termsOf(limit)}`,
        user,
        session: agent.session,
        source: "proxy",
        approvers: limit.approvers,
        selfApproval: true,
        windowSeconds: DAY_SECONDS,
        payload: {
          target: shown.target,
          unit: limit.unit,
          budget: limit.budget,
          terms: termsOf(limit),
        } satisfies Payload,
      });
      const granted = await tx.budgetRaise.aggregate({
        where: { account, state: "granted" },
        _sum: { amount: true },
      });
      if (Number(granted._sum.amount) !== balance.raised) throw new Overtaken();
      // Whoever opens the request stores the amount that it shows. Those who join change nothing.
      await tx.budgetRaise.upsert({
        where: { ref },
        create: { ref, account, amount, state: "asked" },
        update: { ref },
      });
      return ref;
    });
    if (ref !== latest?.ref) announce(core, ref);
    return { state: "asked", ref };
  } catch (error) {
    if (error instanceof Overtaken) return { state: "overtaken" };
    if (isRefusal(error)) return { state: "unroutable", cause: error.message };
    throw error;
  }
}

/** Using the approval and raising the limit are one commit, so one approval raises it once. */
async function grant(
  core: Core,
  { ref, account, amount }: Row.BudgetRaise,
  by: string | undefined,
  { target, unit }: Payload,
): Promise<void> {
  await core.audit.transaction(async (tx, note) => {
    if (!(await consume(core, tx, note, ref))) return;
    await tx.budgetRaise.update({ where: { ref }, data: { state: "granted", settledAt: new Date() } });
    const details = { account, [unit]: stated(Number(amount), unit) };
    note({ kind: "budget.raised", user: by, source: "proxy", target, ref, details });
  });
  core.bus.publish("approval", ref);
  core.bus.publish("budget", ref);
}

/** Brings a raise up to date with its request, and says where it stands. */
export async function settleRaise(core: Core, ref: string): Promise<RaiseOutcome> {
  const raise = await core.db.budgetRaise.findUnique({ where: { ref } });
  if (!raise) return { state: "expired" };
  if (raise.state === "granted") return { state: "granted" };
  const request = await readRequest(core, core.db, ref);
  if (request?.stage === "pending" || request?.stage === "approved") {
    const payload = request.payload as Payload;
    // This replica may be the one that is behind.
    if (!isCurrent(await core.live.current(), payload) && !isCurrent(await core.live.refresh(), payload)) {
      await takeBack(core, ref, SYSTEM);
      return settleRaise(core, ref);
    }
  }
  if (request?.stage === "pending") return { state: "asked" };
  if (request?.stage === "used") return { state: "granted" };
  if (request?.stage === "approved") {
    await grant(core, raise, request.decidedBy, request.payload as Payload);
    return settleRaise(core, ref);
  }
  const state = request?.stage === "denied" ? "denied" : "expired";
  if (raise.state === "asked") {
    await core.db.budgetRaise.updateMany({
      where: { ref, state: "asked" },
      data: { state, settledAt: new Date() },
    });
    core.bus.publish("budget", ref);
  }
  return state === "denied" ? { state, by: request?.decidedBy ?? "", reason: request?.reason } : { state };
}

/** An approval raises its limit whether or not a call is still held for it. */
export function watchRaises(core: Core): void {
  async function settle(ref?: string): Promise<void> {
    const asked = await core.db.budgetRaise.findMany({
      where: { ref, state: "asked" },
      select: { ref: true },
    });
    for (const raise of asked) await settleRaise(core, raise.ref);
  }
  core.jobs.every("raises", SWEEP_MS, settle);
  core.bus.subscribe("approval", (ref) => {
    if (!core.jobs.stopping.aborted) void core.jobs.run("raises", () => settle(ref));
  });
}

/** Nobody need decide on more money for a run that has ended. */
export async function withdrawRaises(core: Core, session: string, by: Actor): Promise<void> {
  const asked = await core.db.budgetRaise.findMany({
    where: { state: "asked", account: { contains: ` run ${session} ` } },
  });
  for (const { ref } of asked) await takeBack(core, ref, by);
}
