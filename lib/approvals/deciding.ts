import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { LIMITS } from "@/lib/base/limits";
import { signatureSchema } from "@/lib/devices/shapes";
import { verifyDecision } from "@/lib/devices/signatures";
import { activeAccount } from "@/lib/identity/accounts";
import type { Caller } from "@/lib/identity/callers";
import { maskSecrets } from "@/lib/masking/mask";
import type { Row, Tx } from "@/lib/store/types";
import type { Desk } from "./desk";
import { end } from "./ending";
import { VERDICTS } from "./model";
import {
  approversByPool,
  type Eligibility,
  eligibilityOf,
  readerOf,
  visibleRequest,
  type WithVotes,
} from "./reader";
import { type ApprovalRequest, entryAbout, isRef, poolsOf, secondsAfter, stageAt } from "./record";
import { statusOf, statusSchema } from "./status";

export const decisionSchema = z.object({
  ref: z.string(),
  verdict: z.enum(VERDICTS),
  reason: z
    .string()
    .trim()
    .max(LIMITS.deciderReasonLength, `use at most ${LIMITS.deciderReasonLength} characters`)
    .regex(/^[\P{Cc}\t\r\n]*$/u, "use no control characters")
    .optional()
    .describe("The agent reads it."),
  signature: signatureSchema
    .optional()
    .describe("Needed for your own call, and where a rule wants a passkey."),
});
export type DecisionInput = z.output<typeof decisionSchema>;

export const decidedSchema = statusSchema.extend({
  approvals_needed: z.int().describe("How many more people must approve, at least."),
});
export type Decided = z.infer<typeof decidedSchema>;

function refusalFor({ why }: Eligibility & { may: false }, request: WithVotes, now: Date): Refusal {
  switch (why) {
    case "over": {
      const stage = stageAt(request, now);
      const by = stage !== "expired" && request.decidedBy ? ` (decided by ${request.decidedBy})` : "";
      return new Refusal(
        "CONFLICT",
        `This request is already ${stage}${by}. There is nothing left to decide.`,
      );
    }
    case "voted":
      return new Refusal("CONFLICT", "You have approved this request already. It waits for someone else.");
    case "own":
      return new Refusal("FORBIDDEN", "This is your own request, and its rule wants someone else to decide.");
    case "unnamed":
      return new Refusal(
        "FORBIDDEN",
        "You are not among those who may decide this request. Ask one of them.",
      );
  }
}

function approvalsNeeded(request: WithVotes): number {
  const approvers = approversByPool(request);
  return Math.max(0, ...poolsOf(request).map(({ quorum }, at) => quorum - (approvers[at]?.length ?? 0)));
}

/** Nobody approves what they cannot see. Asking a machine takes time, so this comes before the transaction. */
async function refuseUnseen({ core, args }: Desk, caller: Caller, ref: string): Promise<void> {
  const found = isRef(ref) ? await core.db.approval.findUnique({ where: { id: ref } }) : null;
  if (found?.state !== "pending" || !args.areElsewhere(found)) return;
  if (await args.read(await visibleRequest(core.db, await readerOf(core.db, caller.account), ref))) return;
  throw new Refusal(
    "CONFLICT",
    "The call's arguments are out of reach, so it cannot be approved. Bring its machine online, or have the agent send the call again.",
  );
}

/** What a person's vote does to a request, whose row is locked. */
async function settle(
  tx: Tx,
  request: WithVotes,
  { user, verdict, reason, at }: Row.ApprovalVote,
): Promise<ApprovalRequest> {
  const { id, votes, useSeconds, expiresAt, liveKey } = request;
  const decided = { decidedAt: at, reason };
  if (verdict === "deny") {
    // A denied ticket goes on answering for its call until its window closes.
    const ban = request.class === "ticket" && { liveKey, dueAt: expiresAt };
    return (await end(tx, { id }, at, { ...decided, state: "denied", decidedBy: user, ...ban })) ?? request;
  }
  if (approvalsNeeded(request) > 0) return request;
  const grantExpiresAt = useSeconds === null ? expiresAt : secondsAfter(at, useSeconds);
  const decidedBy = votes.map((vote) => vote.user).join(", ");
  return tx.approval.update({
    where: { id },
    data: { ...decided, state: "approved", decidedBy, grantExpiresAt, dueAt: grantExpiresAt },
  });
}

/** Records one person's decision. One denial ends a request; an approval does once every pool has its quorum. */
export async function decideRequest(desk: Desk, caller: Caller, input: DecisionInput): Promise<Decided> {
  const { core } = desk;
  const { ref, verdict, signature } = input;
  const user = caller.account.name;
  const reason = input.reason ? maskSecrets(input.reason) : null;
  if (verdict === "approve") await refuseUnseen(desk, caller, ref);

  const decided = await core.audit.transaction(async (tx, note) => {
    const reader = await readerOf(tx, await activeAccount(tx, user));
    // Votes queue for the row's lock, so each one sees all those before it.
    if (isRef(ref))
      await tx.approval.updateMany({ where: { id: ref, state: "pending" }, data: { state: "pending" } });
    const request = await visibleRequest(tx, reader, ref);
    const now = await core.store.now(tx);
    const eligibility = eligibilityOf(core.settings, reader, request, now);
    if (!eligibility.may) throw refusalFor(eligibility, request, now);

    const { digest } = request;
    const requirePasskey = eligibility.requirePasskey && verdict === "approve";
    const signed = eligibility.mustSign || requirePasskey || signature !== undefined;
    const claim = { user, ref, digest, verdict };
    const proof = signed ? await verifyDecision(core, tx, claim, signature, { requirePasskey }) : undefined;
    const pools = JSON.stringify(eligibility.pools);
    const vote = { ref, user, verdict, reason, pools, signed, at: now };
    await tx.approvalVote.createMany({ data: vote });
    request.votes.push(vote);

    const stored = await settle(tx, request, vote);
    const happened = stored.state === "pending" ? "voted" : stored.state;
    note({
      ...entryAbout(request, happened),
      ...caller.actor,
      details: { requester: request.user, digest, reason, proof },
    });
    return { stored, now, needed: stored.state === "pending" ? approvalsNeeded(request) : 0 };
  });
  desk.waiters.wake(decided.stored);
  core.bus.publish("approval", ref);
  return { ...statusOf(decided.stored, decided.now), approvals_needed: decided.needed };
}
