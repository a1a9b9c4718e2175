import * as answers from "@/lib/answers/approvals";
import { isRefusal, Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Outcome } from "@/lib/protocol/audit-entry";
import { type ApprovalRequest, poolsOf, stateAt, windowSecondsOf } from "./record";

interface Listener {
  /** The call was held open, or would have been. */
  held: boolean;
  canAwait: boolean;
}

function whilePending(core: Core, request: ApprovalRequest, now: Date, listener: Listener): string {
  const { id: ref, expiresAt, sponsor } = request;
  const pools = poolsOf(request);
  const own = pools.every((pool) => pool.requester);
  const directions = {
    publicUrl: core.settings.server.publicUrl,
    signedByRequester: own && !core.settings.approval.unsignedOwnDecisions,
    canAwait: listener.canAwait,
  };
  if (request.class === "ticket") return answers.ticketPending(ref, windowSecondsOf(request), directions);
  if (listener.held) {
    const secondsLeft = Math.round((expiresAt.getTime() - now.getTime()) / 1000);
    return answers.approvalPending(ref, secondsLeft, directions);
  }
  if (own) return answers.confirmationNeeded(ref, directions);
  const notified = {
    roles: [...new Set(pools.flatMap((pool) => pool.roles))],
    approvers: [...new Set(pools.flatMap((pool) => pool.approvers))],
    sponsor: sponsor && pools.some((pool) => pool.sponsor) ? sponsor : undefined,
  };
  return answers.approvalRequested(ref, notified, directions);
}

export function whyDenied({ id, decidedBy, reason, class: kind, expiresAt }: ApprovalRequest): string {
  const refused = { ref: id, by: String(decidedBy), reason };
  return kind === "ticket" ? answers.ticketDenied(refused, expiresAt) : answers.approvalDenied(refused);
}

/** What a call is told when its request does not let it run. */
export function outcomeOf(core: Core, request: ApprovalRequest, now: Date, listener: Listener): Outcome {
  const ref = request.id;
  switch (stateAt(request, now)) {
    case "pending":
      return { effect: "hold", ref, reason: whilePending(core, request, now, listener) };
    case "approved":
      return { effect: "deny", ref, reason: answers.approvalSpent(ref) };
    case "denied":
      return { effect: "deny", ref, reason: whyDenied(request) };
    case "expired": {
      const reason = request.withdrawnBy
        ? answers.approvalWithdrawn(ref)
        : answers.approvalExpired(ref, windowSecondsOf(request));
      return { effect: "deny", ref, reason };
    }
  }
}

/** A refusal is the agent's to read. Anything else that fails here is the database, and goes to the log. */
export function refusalForAgent({ log }: Core, error: unknown): Refusal {
  if (isRefusal(error) && error.code !== "SERVICE_UNAVAILABLE") return error;
  log.error({ err: error }, "An approval could not be looked up");
  return new Refusal("SERVICE_UNAVAILABLE", answers.DATABASE_OUT_OF_REACH);
}
