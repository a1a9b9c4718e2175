"use client";

import { useQuery } from "@tanstack/react-query";
import { Plug, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { newDocumentHref } from "@/components/drafts/links";
import { SharedSecrets } from "@/components/secrets/shared-secrets";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { VisibleText } from "@/components/ui/visible-text";
import type { AppSummary } from "@/lib/gateway/report";
import { HealthBadge } from "./health-badge";

const COLUMNS: Column<AppSummary>[] = [
  { header: "Name", cell: (app) => app.name },
  { header: "Health", cell: (app) => <HealthBadge health={app.health} />, phone: "bare" },
  {
    header: "Command or URL",
    cell: (app) => (
      <span className="font-mono text-xs text-muted">
        <VisibleText>{app.target}</VisibleText>
      </span>
    ),
    grow: true,
    phone: "hidden",
  },
  {
    header: "To review",
    cell: (app) => app.heldCount > 0 && <Badge tone="warning">{formatCount(app.heldCount)} held back</Badge>,
    phone: "bare",
  },
  { header: "Tools", cell: (app) => formatCount(app.toolCount), align: "right" },
  { header: "Running", cell: (app) => formatCount(app.running), align: "right" },
];

export function ServerList(): ReactNode {
  const apps = useQuery(api.apps.list.queryOptions());
  const isAdmin = useHasRole("admin");
  const none = (
    <EmptyState icon={Plug} title="No MCP servers yet">
      An admin adds one here, or brings in those already in use with{" "}
      <Code>strazactl apps import .mcp.json</Code>
    </EmptyState>
  );
  const servers = (
    <QueryState query={apps} empty={none}>
      {(rows) => (
        <DataTable
          label="MCP servers"
          columns={COLUMNS}
          rows={rows}
          rowKey={(app) => app.name}
          rowHref={(app) => `/console/servers/${app.name}`}
        />
      )}
    </QueryState>
  );
  return (
    <Page
      title="MCP servers"
      description="The servers behind the gateway, and the credentials that it gives them."
      actions={
        isAdmin && (
          <ButtonLink href={newDocumentHref("App")} variant="primary" icon={Plus}>
            Add server
          </ButtonLink>
        )
      }
    >
      <Tabs
        label="MCP servers and secrets"
        tabs={[
          { value: "servers", label: "Servers", count: apps.data?.length, content: servers },
          { value: "secrets", label: "Secrets", content: <SharedSecrets /> },
        ]}
      />
    </Page>
  );
}
