import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Countdown, RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { RequestDetail } from "@/lib/approvals/shapes";

const WHY_NOT_YOU = {
  voted: "You have approved. It waits for someone else.",
  own: "This is your own request, so someone else decides.",
  unnamed: "You are not among those who decide this.",
};

function whyExpired({ withdrawnBy, decidedBy }: RequestDetail): string {
  if (withdrawnBy) return `Withdrawn by ${withdrawnBy}.`;
  return decidedBy ? `Approved by ${decidedBy}, but not used in time.` : "Nobody decided in time.";
}

/** One sentence on where a request stands, unless that is simply that it waits for the reader. */
export function Standing({ request }: { request: RequestDetail }): ReactNode {
  const { stage, you, decidedBy, grantExpiresAt, consumedAt, status, earlier } = request;
  const reason = status.reason && <VisibleText>{status.reason}</VisibleText>;
  switch (stage) {
    case "approved":
      return (
        <Callout tone="accent" title={`Approved by ${decidedBy}`}>
          It can be used once, for another {grantExpiresAt && <Countdown until={grantExpiresAt} />}.
        </Callout>
      );
    case "used":
      return (
        <Callout tone="success" title={`Approved by ${decidedBy}`}>
          It went ahead {consumedAt && <RelativeTime at={consumedAt} />}, which used the approval up.
        </Callout>
      );
    case "denied":
      return (
        <Callout tone="danger" title={`Denied by ${decidedBy}`}>
          {reason}
        </Callout>
      );
    case "expired":
      return <Callout>{whyExpired(request)}</Callout>;
    case "pending": {
      if (!you.may) return you.why !== "over" && <Callout>{WHY_NOT_YOU[you.why]}</Callout>;
      const last = earlier.find(({ decidedBy }) => decidedBy);
      if (last?.stage !== "denied") return null;
      return (
        <Callout tone="warning" title={`${last.decidedBy} denied the same request before`}>
          {last.reason && <VisibleText>{last.reason}</VisibleText>}
        </Callout>
      );
    }
  }
}
