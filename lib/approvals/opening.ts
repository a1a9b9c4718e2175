import { tooManyPending } from "@/lib/answers/approvals";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import { LIMITS } from "@/lib/base/limits";
import type { Note } from "@/lib/chain/log";
import type { Core } from "@/lib/core/core";
import type { Account } from "@/lib/identity/accounts";
import { queueNotice } from "@/lib/notify/outbox";
import type { Gate } from "@/lib/policy/types";
import type { Tx } from "@/lib/store/types";
import { lapse } from "./ending";
import { ASKS_FOR, type Context, type Kind } from "./model";
import { type Pool, route, seatsIn } from "./pools";
import { type Dated, entryAbout, isDue, placeOf, secondsAfter } from "./record";
import { type ShownCall, summaryOf } from "./shown";

export interface NewRequest {
  kind: Kind;
  class: Gate["class"];
  /** Whatever has the same key joins the request while it is live. */
  key: string;
  digest: string;
  requester: Account;
  origin: { source: string; session?: string; machine?: string; harness?: string };
  about: { target: string; tool?: string; rule?: string };
  pools: readonly Pool[];
  /** The channels to tell. All of them when absent. */
  notify?: readonly string[];
  context: Context;
  windowSeconds: number;
  /** An approval is usable until the window ends, when absent. */
  useSeconds?: number;
  /** Masked already. Kept sealed until the request ends. */
  shown?: ShownCall;
  /** For the audit record, which outlives the request. */
  details?: object;
}

export interface Opened extends Dated {
  /** False when a live request was joined, which may be decided already. */
  opened: boolean;
}

/** Names come from the agent. They are shown and indexed, so they are kept short and storable. */
const asName = (text: string): string => text.slice(0, 300).replace(/[\0\p{Cs}]/gu, "\uFFFD");

async function refusePastLimit(tx: Tx, user: string, now: Date): Promise<void> {
  const limit = LIMITS.pendingRequestsPerUser;
  if ((await tx.approval.count({ where: { user, state: "pending", expiresAt: { gt: now } } })) >= limit) {
    throw new Refusal("TOO_MANY_REQUESTS", tooManyPending(user, limit));
  }
}

/** Opens a request, or joins the live one with its key. After the commit, call `announce`. */
export async function openOrJoin(core: Core, tx: Tx, note: Note, wanted: NewRequest): Promise<Opened> {
  const { key, requester, pools, shown } = wanted;
  const user = requester.name;
  // Locking the user's row makes their requests open one at a time, so the limit holds across replicas.
  await tx.user.updateMany({ where: { name: user }, data: { name: user } });
  const now = await core.store.now(tx);
  const live = await tx.approval.findUnique({ where: { liveKey: key } });
  if (live && !isDue(live, now)) return { request: live, opened: false, now };
  if (live) await lapse(tx, note, live, now);
  await refusePastLimit(tx, user, now);
  const deciders = await route(tx, pools, requester);

  const id = newId();
  const expiresAt = secondsAfter(now, wanted.windowSeconds);
  // With something to update, this is one INSERT … ON CONFLICT, which returns the row that won.
  const request = await tx.approval.upsert({
    where: { liveKey: key },
    update: { liveKey: key },
    create: {
      ...wanted.origin,
      ...wanted.about,
      target: asName(wanted.about.target),
      id,
      kind: wanted.kind,
      class: wanted.class,
      state: "pending",
      liveKey: key,
      digest: wanted.digest,
      user,
      sponsor: requester.sponsor,
      pools: JSON.stringify(pools),
      context: JSON.stringify(wanted.context),
      summary: shown && core.vault.seal(summaryOf(shown), placeOf(id, "summary")),
      useSeconds: wanted.useSeconds,
      createdAt: now,
      expiresAt,
      dueAt: expiresAt,
    },
  });
  if (request.id !== id) return { request, opened: false, now };

  const seats = new Set(pools.flatMap((pool) => seatsIn(pool, user)));
  await tx.approvalSeat.createMany({ data: [...seats].map((seat) => ({ ref: id, seat })) });
  if (shown) {
    await tx.approvalCall.createMany({
      data: { ref: id, sealed: core.vault.seal(JSON.stringify(shown), placeOf(id, "call")) },
    });
  }
  note({
    ...entryAbout(request, "requested"),
    // Sharing the request's id lets a finished request find what the audit kept of its call.
    id,
    machine: wanted.origin.machine,
    details: { ...wanted.details, kind: wanted.kind, digest: wanted.digest, expiresAt, pools },
  });
  const notice = {
    event: "approval.requested",
    title: `${user} ${ASKS_FOR[wanted.kind]}`,
    target: request.target,
    path: `/self-service/approvals/${id}`,
    recipients: deciders,
    ref: id,
    expiresAt,
  } as const;
  await queueNotice(core, tx, notice, wanted.notify);
  return { request, opened: true, now };
}

/** Wakes waiters, open pages and the delivery of notifications. */
export function announce({ bus }: Core, ref: string): void {
  bus.publish("approval", ref);
  bus.publish("outbox");
}
