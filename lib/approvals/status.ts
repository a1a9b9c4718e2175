import { z } from "zod";
import { timestamp } from "@/lib/answers/approvals";
import { STATES } from "./model";
import { type ApprovalRequest, stateAt } from "./record";

/** A request in the protocol's own field names, in the order that it writes them. */
export const statusSchema = z.object({
  class: z.enum(["hold", "ticket"]),
  consumed_at: z.string().optional(),
  consumed_by: z.string().optional(),
  decided_by: z.string().optional(),
  expires_at: z.string(),
  grant_expires_at: z.string().optional(),
  reason: z.string().optional(),
  ref: z.string(),
  state: z.enum(STATES),
});
export type Status = z.infer<typeof statusSchema>;

export function statusOf(request: ApprovalRequest, now: Date): Status {
  const { consumedAt, consumedBy, decidedBy, grantExpiresAt, reason } = request;
  return {
    class: request.class === "ticket" ? "ticket" : "hold",
    ...(consumedAt && { consumed_at: timestamp(consumedAt) }),
    ...(consumedBy && { consumed_by: consumedBy }),
    ...(decidedBy && { decided_by: decidedBy }),
    expires_at: timestamp(request.expiresAt),
    ...(grantExpiresAt && { grant_expires_at: timestamp(grantExpiresAt) }),
    ...(reason && { reason }),
    ref: request.id,
    state: stateAt(request, now),
  };
}
