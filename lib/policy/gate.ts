import { DAY_SECONDS } from "./duration";
import type { Rule } from "./policy-set";
import type { Gate } from "./types";

/** The gate of an approval rule, with every default filled in. */
export function gateOf(setName: string, { id, mode, approve = {}, reason }: Rule): Gate | undefined {
  if (mode !== "approve" && mode !== "confirm") return undefined;
  const { waitSeconds, timeoutSeconds = Math.max(90, waitSeconds ?? 0) } = approve;
  const clocks =
    approve.class === "ticket"
      ? {
          windowSeconds: approve.ticketTTLSeconds ?? DAY_SECONDS,
          useSeconds: approve.grantTTLSeconds ?? 3600,
        }
      : {
          windowSeconds: timeoutSeconds,
          useSeconds: approve.retryTTLSeconds ?? 60,
          ...(waitSeconds !== undefined && { waitSeconds: Math.min(waitSeconds, timeoutSeconds) }),
        };
  return {
    setName,
    ruleId: id,
    mode,
    class: approve.class ?? "hold",
    roles: approve.roles ?? [],
    sponsor: approve.deciders?.includes("sponsor") ?? false,
    approvers: approve.approvers ?? [],
    quorum: approve.quorum ?? 1,
    selfApproval: mode === "confirm" || (approve.selfApproval ?? false),
    requirePasskey: approve.requirePasskey ?? false,
    binding: approve.binding ?? "call",
    ...clocks,
    ...(approve.notify && { notify: approve.notify }),
    ...(reason !== undefined && { reason }),
  };
}
