"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { newDocumentHref } from "@/components/drafts/links";
import { ButtonLink } from "@/components/ui/button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatCount, plural } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { QueryState } from "@/components/ui/states";
import { Absent } from "@/components/users/labels";
import type { RoleReach } from "@/lib/reports/roles";
import { RoleKind, roleHref } from "./labels";

function reachInBrief(role: RoleReach): string {
  const counted = (things: readonly string[], noun: string): string[] =>
    things.length > 0 ? [plural(things.length, noun)] : [];
  return [
    ...new Set(role.access.map(({ app }) => app)),
    ...(role.kind === "builtIn" ? ["the draft tools"] : []),
    ...counted(role.modelProviders, "model provider"),
    ...counted(role.knowledgePacks, "knowledge pack"),
    ...counted(role.policySets, "policy set"),
    ...counted(role.approves, "rule").map((rules) => `decides for ${rules}`),
  ].join(", ");
}

const COLUMNS: Column<RoleReach>[] = [
  { header: "Name", cell: (role) => role.name },
  { header: "Kind", cell: (role) => <RoleKind kind={role.kind} />, phone: "bare" },
  { header: "Reaches", cell: (role) => reachInBrief(role) || <Absent>Nothing</Absent>, grow: true },
  { header: "Holders", cell: (role) => formatCount(role.holders), align: "right" },
];

export function RoleList(): ReactNode {
  const roles = useQuery(api.roles.list.queryOptions());
  return (
    <Page
      title="Roles"
      description="A role opens MCP tools, selects policies and knowledge, or makes its holders approvers."
      actions={
        useHasRole("editor") && (
          <ButtonLink href={newDocumentHref("Role")} variant="primary" icon={Plus}>
            New role
          </ButtonLink>
        )
      }
    >
      <QueryState query={roles}>
        {(rows) => (
          <DataTable
            label="Roles"
            columns={COLUMNS}
            rows={rows}
            rowKey={(role) => role.name}
            rowHref={(role) => roleHref(role.name)}
          />
        )}
      </QueryState>
    </Page>
  );
}
