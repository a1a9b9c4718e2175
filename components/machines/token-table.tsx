"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { ConfirmDialog } from "@/components/ui/dialog";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { Absent, UserLink } from "@/components/users/labels";

type Token = Output<typeof client.tokens.list>["items"][number];

const COLUMNS: Column<Token>[] = [
  {
    header: "Label",
    cell: ({ label }) => (label ? <VisibleText>{label}</VisibleText> : <Absent>No label</Absent>),
    grow: true,
  },
  { header: "Kind", cell: ({ kind }) => <Badge>{kind}</Badge>, phone: "bare" },
  { header: "User", cell: ({ user }) => <UserLink name={user} /> },
  { header: "Created by", cell: (token) => token.createdBy, phone: "hidden" },
  { header: "Created", cell: (token) => <RelativeTime at={token.createdAt} />, phone: "hidden" },
  {
    header: "Expires",
    cell: ({ kind, revokedAt, expiresAt }) =>
      revokedAt ? (
        <Absent>{kind === "enroll" ? "Used or revoked" : "Revoked"}</Absent>
      ) : (
        <RelativeTime at={expiresAt} />
      ),
  },
];

function Revoke({ token }: { token: Token }): ReactNode {
  const revoke = useMutation(api.tokens.revoke.mutationOptions());
  return (
    <ConfirmDialog
      title={`Revoke this ${token.kind} token?`}
      description={`Whatever uses it to act as ${token.user} is refused from now on. This cannot be undone.`}
      confirmLabel="Revoke token"
      onConfirm={() => revoke.mutateAsync({ id: token.id })}
      trigger={<Button size="sm">Revoke</Button>}
    />
  );
}

export function TokenTable({ user }: { user?: string }): ReactNode {
  const paging = usePaging(user);
  const tokens = useQuery(
    api.tokens.list.queryOptions({
      input: { user, cursor: paging.cursor },
      placeholderData: keepPreviousData,
    }),
  );
  const isAdmin = useHasRole("admin");
  const empty = (
    <EmptyState icon={KeyRound} title="No tokens">
      A token lets an MCP client, a CI job or a script act as a user. Admins create them.
    </EmptyState>
  );
  return (
    <>
      <QueryState query={tokens} empty={empty}>
        {({ items }) => (
          <DataTable
            label="Tokens"
            columns={COLUMNS}
            rows={items}
            rowKey={(token) => token.id}
            actions={isAdmin ? (token) => !token.revokedAt && <Revoke token={token} /> : undefined}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={tokens.data?.nextCursor} />
    </>
  );
}
