import { Check, Clock, Play, Send, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { TextLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { formatDuration } from "@/components/ui/format";
import { DateTime, RelativeTime } from "@/components/ui/time";
import { Timeline, TimelineItem } from "@/components/ui/timeline";
import { VisibleText } from "@/components/ui/visible-text";
import type { Kind } from "@/lib/approvals/model";
import type { RequestDetail } from "@/lib/approvals/shapes";
import { whoDecides } from "@/lib/approvals/wording";
import { requestHref, type Site, StageBadge } from "./look";

interface Props {
  site: Site;
  request: RequestDetail;
}

function Block({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section
      aria-label={title}
      className="grid grid-cols-1 content-start gap-2.5 border-t p-4 sm:px-5 sm:[&_dt]:min-w-29"
    >
      <h2 className="text-xs font-medium text-muted">{title}</h2>
      {children}
    </section>
  );
}

/** A link in the console, and plain text where there is no page to go to. */
function ConsoleLink({ site, href, children }: { site: Site; href: string; children: ReactNode }): ReactNode {
  return site === "console" ? <TextLink href={href}>{children}</TextLink> : children;
}

export function WhyAsked({ site, request }: Props): ReactNode {
  return (
    <Block title="Why it needs a person">
      {request.pools.map((pool) => (
        <div key={pool.rule ?? ""} className="grid gap-0.5 wrap-anywhere">
          {pool.reason && <p className="font-medium">{pool.reason}</p>}
          <p>
            {pool.rule && (
              <>
                The rule{" "}
                <ConsoleLink site={site} href={`/console/policies/${pool.rule.split("/")[0]}`}>
                  <Code>{pool.rule}</Code>
                </ConsoleLink>{" "}
              </>
            )}
            {pool.rule ? "asks" : "It asks"} {whoDecides(pool, request)}.{" "}
            {(pool.quorum > 1 || request.pools.length > 1) && (
              <Badge tone={pool.approvedBy.length >= pool.quorum ? "success" : "neutral"}>
                {Math.min(pool.approvedBy.length, pool.quorum)} of {pool.quorum} approved
              </Badge>
            )}{" "}
            {pool.requirePasskey && <Badge>Passkey</Badge>}
          </p>
        </div>
      ))}
    </Block>
  );
}

function whatItAllows({ class: kind, useSeconds, user }: RequestDetail): string {
  const who = kind === "hold" ? "in this session" : `in any session of ${user}`;
  const when =
    useSeconds === null ? "until the request expires" : `within ${formatDuration(useSeconds)} of approval`;
  return `One run, ${who}, ${when}`;
}

const TARGET_LABEL: Record<Kind, string> = { tool_call: "Tool", budget: "Budget", flow_step: "Flow" };

export function Particulars({ site, request }: Props): ReactNode {
  const { kind, user, sponsor, harness, machine, session, source, href } = request;
  return (
    <Block title="Details">
      <DescriptionList>
        <Detail label="Requester">
          <ConsoleLink site={site} href={`/console/users/${user}`}>
            {user}
          </ConsoleLink>
        </Detail>
        <Detail label="Sponsor">{sponsor}</Detail>
        <Detail label="Agent">{harness && <VisibleText>{harness.replace("/", " ")}</VisibleText>}</Detail>
        <Detail label="Machine">{machine && <VisibleText>{machine}</VisibleText>}</Detail>
        <Detail label="Workspace">{request.workspace && <Code>{request.workspace}</Code>}</Detail>
        <Detail label={TARGET_LABEL[kind]}>
          <ConsoleLink site={href ? site : "self-service"} href={href ?? ""}>
            <Code>{request.target}</Code>
          </ConsoleLink>
          {kind === "tool_call" && <span className="text-muted">, seen by the {source}</span>}
        </Detail>
        <Detail label="Allows">{kind === "tool_call" && whatItAllows(request)}</Detail>
        <Detail label="Decide by">
          {request.stage === "pending" && <DateTime at={request.expiresAt} />}
        </Detail>
        <Detail label="Session">
          {session && (
            <ConsoleLink site={site} href={`/console/sessions/${session}`}>
              <Code>{session}</Code>
            </ConsoleLink>
          )}
        </Detail>
        <Detail label="Reference">
          <ConsoleLink site={site} href={`/console/audit?ref=${request.ref}`}>
            <Code>{request.ref}</Code>
          </ConsoleLink>
        </Detail>
      </DescriptionList>
    </Block>
  );
}

export function History({ request }: Pick<Props, "request">): ReactNode {
  const { user, createdAt, votes, consumedAt, stage, endedAt, withdrawnBy } = request;
  if (votes.length === 0 && stage === "pending") return null;
  return (
    <Block title="History">
      <Timeline label="History">
        <TimelineItem icon={Send} title={`${user} asked`} aside={<DateTime at={createdAt} />} />
        {votes.map(({ user, verdict, reason, signed, at }) => (
          <TimelineItem
            key={user}
            icon={verdict === "approve" ? Check : X}
            tone={verdict === "approve" ? "success" : "danger"}
            title={
              <>
                {user} {verdict === "approve" ? "approved" : "denied"} {signed && <Badge>Signed</Badge>}
              </>
            }
            aside={<DateTime at={at} />}
          >
            {reason && (
              <p className="text-muted">
                <VisibleText>{reason}</VisibleText>
              </p>
            )}
          </TimelineItem>
        ))}
        {consumedAt && (
          <TimelineItem
            icon={Play}
            tone="success"
            title="It went ahead"
            aside={<DateTime at={consumedAt} />}
          />
        )}
        {stage === "expired" && (
          <TimelineItem
            icon={withdrawnBy ? Undo2 : Clock}
            title={withdrawnBy ? `${withdrawnBy} withdrew it` : "Its time ran out"}
            aside={endedAt && <DateTime at={endedAt} />}
          />
        )}
      </Timeline>
    </Block>
  );
}

export function Earlier({ site, request }: Props): ReactNode {
  if (request.earlier.length === 0) return null;
  return (
    <Block title="The same request before">
      <ul className="grid gap-2">
        {request.earlier.map(({ ref, stage, decidedBy, reason, createdAt }) => (
          <li key={ref} className="flex items-baseline gap-2">
            <StageBadge stage={stage} />
            <span className="min-w-0 flex-1 wrap-anywhere">
              <VisibleText>{[decidedBy, reason].filter(Boolean).join(": ")}</VisibleText>
            </span>
            <TextLink href={requestHref(site, ref)} className="text-xs">
              <RelativeTime at={createdAt} />
            </TextLink>
          </li>
        ))}
      </ul>
    </Block>
  );
}
