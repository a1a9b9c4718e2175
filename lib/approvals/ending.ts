import type { Note } from "@/lib/chain/log";
import { type Actor, SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Prisma, Tx } from "@/lib/store/types";
import { type ApprovalRequest, entryAbout, secondsAfter } from "./record";

const SWEEP_BATCH = 200;

/** Requests that can still be decided or used. */
export const OPEN = { endedAt: null } satisfies Prisma.ApprovalWhereInput;

/**
 * Ends a request and drops its arguments, provided that it is still open and as `expected`. This one
 * conditional UPDATE is what lets only one of any number of racers end it.
 */
export async function end(
  tx: Tx,
  expected: Prisma.ApprovalWhereInput & { id: string },
  now: Date,
  changes: Prisma.ApprovalUpdateManyMutationInput,
): Promise<ApprovalRequest | undefined> {
  const [ended] = await tx.approval.updateManyAndReturn({
    where: { ...expected, ...OPEN },
    data: { liveKey: null, dueAt: null, summary: null, endedAt: now, ...changes },
  });
  if (ended) await tx.approvalCall.deleteMany({ where: { ref: ended.id } });
  return ended;
}

/** Stores that a request's time is up: its window, its time to be used, or a denied ticket's ban. */
export async function lapse(tx: Tx, note: Note, request: ApprovalRequest, now: Date): Promise<void> {
  const { id, state } = request;
  if (state === "denied") {
    await tx.approval.updateMany({ where: { id }, data: { liveKey: null, dueAt: null } });
  } else if (await end(tx, { id, state }, now, state === "pending" ? { state: "expired" } : {})) {
    note({ ...entryAbout(request, "expired"), details: { was: state } });
  }
}

/** Ends a request that is pending, or approved and unused. After the commit, call `announce`. */
export async function withdraw(tx: Tx, note: Note, ref: string, by: Actor, now: Date): Promise<boolean> {
  const ended = await end(tx, { id: ref }, now, { state: "expired", withdrawnBy: by.user });
  if (ended) note({ ...entryAbout(ended, "withdrawn"), ...by });
  return ended !== undefined;
}

/** A restored database cannot know which of its approvals were used since the backup. */
export async function expireOpenRequests(tx: Tx, note: Note): Promise<void> {
  for (const { id } of await tx.approval.findMany({ where: OPEN, select: { id: true } })) {
    await withdraw(tx, note, id, SYSTEM, new Date());
  }
}

/** Readers go by the clock and never wait for this. It records each expiry and drops the arguments. */
export async function sweep(core: Core): Promise<void> {
  const now = await core.store.now();
  for (let full = true; full; ) {
    const due = await core.db.approval.findMany({
      where: { dueAt: { lte: now } },
      // Replicas that sweep at once lock rows in the same order.
      orderBy: [{ dueAt: "asc" }, { id: "asc" }],
      take: SWEEP_BATCH,
    });
    if (due.length === 0) return;
    await core.audit.transaction(async (tx, note) => {
      for (const request of due) await lapse(tx, note, request, now);
    });
    for (const { id } of due) core.bus.publish("approval", id);
    full = due.length === SWEEP_BATCH;
  }
}

/** Deletes finished requests past their retention. A denied ticket stays for as long as it bans its call. */
export async function forgetFinished(core: Core): Promise<void> {
  const before = secondsAfter(await core.store.now(), -core.settings.approval.retentionDays * 86_400);
  await core.db.approval.deleteMany({ where: { endedAt: { lt: before }, liveKey: null } });
}
