"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { AttestationBadge } from "@/components/users/labels";
import type { ListedSession, SessionFilter } from "@/lib/reports/sessions";

export const SESSION_STATES = [
  { value: "open", label: "Open", tone: "success" },
  { value: "ended", label: "Ended", tone: "neutral" },
  { value: "revoked", label: "Revoked", tone: "danger" },
] as const;

export function SessionState({ state }: Pick<ListedSession, "state">): ReactNode {
  const look = SESSION_STATES.find(({ value }) => value === state);
  return (
    <Badge tone={look?.tone} dot>
      {look?.label}
    </Badge>
  );
}

export function Harness({ session: { harness } }: { session: ListedSession }): ReactNode {
  return <VisibleText>{harness ?? "MCP client"}</VisibleText>;
}

const COLUMNS: Column<ListedSession>[] = [
  { header: "User", cell: (session) => session.user },
  { header: "State", cell: ({ state }) => <SessionState state={state} />, phone: "bare" },
  { header: "Harness", cell: (session) => <Harness session={session} />, phone: "bare" },
  {
    header: "Attestation",
    cell: ({ attestation }) => <AttestationBadge level={attestation} />,
    phone: "hidden",
  },
  {
    header: "Machine",
    cell: ({ machineName }) => machineName && <VisibleText>{machineName}</VisibleText>,
    phone: "hidden",
  },
  {
    header: "Workspace",
    cell: ({ workspace }) => workspace && <Code>{workspace}</Code>,
    grow: true,
    phone: "hidden",
  },
  { header: "Started", cell: ({ startedAt }) => <RelativeTime at={startedAt} /> },
  { header: "Last seen", cell: ({ lastSeenAt }) => <RelativeTime at={lastSeenAt} />, phone: "hidden" },
];

export function SessionTable({ filter }: { filter: SessionFilter }): ReactNode {
  const paging = usePaging(filter);
  const sessions = useQuery(
    api.sessions.list.queryOptions({
      input: { ...filter, cursor: paging.cursor },
      placeholderData: keepPreviousData,
    }),
  );
  const empty = (
    <EmptyState icon={MessagesSquare} title="No sessions">
      A session starts when an agent starts on an enrolled machine, or when a gateway token is made.
    </EmptyState>
  );
  return (
    <>
      <QueryState query={sessions} empty={empty}>
        {({ items }) => (
          <DataTable
            label="Sessions"
            columns={COLUMNS}
            rows={items}
            rowKey={({ id }) => id}
            rowHref={({ id }) => `/console/sessions/${id}`}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={sessions.data?.nextCursor} />
    </>
  );
}
