"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { ShieldPlus, Undo2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { auditHref } from "@/components/audit/labels";
import { makeRuleHref } from "@/components/drafts/links";
import { Button, ButtonLink } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { RequestDetail } from "@/lib/approvals/shapes";
import { hasCode } from "@/lib/base/errors";
import { Earlier, History, Particulars, WhyAsked } from "./background";
import { CallPanel } from "./call-panel";
import { CallText } from "./call-section";
import { DecisionBar } from "./decision-bar";
import { actOf, type Site, StageBadge } from "./look";
import { Standing } from "./standing";
import { TimeLeft } from "./time-left";
import { useCall } from "./use-call";

interface RequestViewProps {
  site: Site;
  reference: string;
  /** The page's main heading, or one below the inbox's. */
  heading: "h1" | "h2";
  onDecided?: () => void;
}

function Headline({
  request,
  heading: Heading,
}: {
  request: RequestDetail;
  heading: "h1" | "h2";
}): ReactNode {
  const { icon: Icon, label } = actOf(request);
  const { user, sponsor, harness, title, stage } = request;
  return (
    <header className="flex items-start gap-3">
      <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent max-sm:hidden">
        <Icon className="size-5" />
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <div className="flex items-start justify-between gap-3">
          <Heading className="text-lg/6 font-semibold tracking-tight">
            <VisibleText>{title ?? label}</VisibleText>
          </Heading>
          <span className="flex h-6 items-center">
            {stage === "pending" ? <TimeLeft until={request.expiresAt} /> : <StageBadge stage={stage} />}
          </span>
        </div>
        <p className="text-muted">
          <span className="font-medium text-fg">{user}</span>
          {sponsor && `, sponsored by ${sponsor}`}
          {harness && <VisibleText>{` · ${harness.split("/")[0]}`}</VisibleText>} ·{" "}
          <RelativeTime at={request.createdAt} />
        </p>
      </div>
    </header>
  );
}

/** Kept apart from the call, and after it: it is the agent's own pleading, and may be false. */
function AgentReason({ children }: { children: string }): ReactNode {
  return (
    <figure className="border-l-2 border-line-strong pl-3">
      <figcaption className="text-xs text-muted">The agent's own reason, not checked</figcaption>
      <blockquote className="wrap-anywhere">
        <CallText>{children}</CallText>
      </blockquote>
    </figure>
  );
}

function OtherActions({ request }: { request: RequestDetail }): ReactNode {
  const { ref, kind, mayWithdraw } = request;
  const withdraw = useMutation(api.approvals.withdraw.mutationOptions());
  const mayMakeRule = useHasRole("editor") && kind === "tool_call";
  if (!mayMakeRule && !mayWithdraw) return null;
  return (
    <div className="flex flex-wrap gap-1 border-t px-2 py-2 sm:px-3">
      {mayMakeRule && (
        <ButtonLink
          variant="ghost"
          size="sm"
          icon={ShieldPlus}
          prefetch={false}
          href={makeRuleHref({ approval: ref })}
        >
          Make a rule from this
        </ButtonLink>
      )}
      {mayWithdraw && (
        <ConfirmDialog
          title="Withdraw this request?"
          description="It can then be neither approved nor used. The agent may ask again."
          confirmLabel="Withdraw"
          onConfirm={() => withdraw.mutateAsync({ ref })}
          trigger={
            <Button variant="ghost" size="sm" icon={Undo2}>
              Withdraw
            </Button>
          }
        />
      )}
    </div>
  );
}

function Loaded(props: RequestViewProps & { request: RequestDetail }): ReactNode {
  const { site, request, heading, onDecided } = props;
  const reading = useCall(request.ref);
  const { you } = request;
  // A request is read from its top, wherever the one before it was left.
  useEffect(() => void scrollTo({ top: 0 }), []);
  return (
    <article aria-label="Request" className="min-w-0 overflow-clip rounded-xl border bg-surface shadow-card">
      <div className="grid grid-cols-1 gap-4 p-4 sm:p-5">
        <Headline request={request} heading={heading} />
        <Standing request={request} />
        <CallPanel request={request} reading={reading} />
        {reading.call?.agentReason && <AgentReason>{reading.call.agentReason}</AgentReason>}
      </div>
      <WhyAsked site={site} request={request} />
      <History request={request} />
      <Earlier site={site} request={request} />
      <Particulars site={site} request={request} />
      <OtherActions request={request} />
      {you.may && (
        <DecisionBar site={site} request={request} you={you} reading={reading} onDecided={onDecided} />
      )}
    </article>
  );
}

/** One request, as its own page and as the inbox's reading pane. */
export function RequestView(props: RequestViewProps): ReactNode {
  const query = useQuery(api.approvals.get.queryOptions({ input: { ref: props.reference } }));
  return (
    <>
      {!query.data && <props.heading className="sr-only">Request</props.heading>}
      <QueryState query={query}>
        {(request) => <Loaded key={request.ref} {...props} request={request} />}
      </QueryState>
      {props.site === "console" && hasCode(query.error, "NOT_FOUND") && (
        <ButtonLink href={auditHref({ ref: props.reference })} className="justify-self-center">
          Look for it in the audit
        </ButtonLink>
      )}
    </>
  );
}
