"use client";

import { useQuery } from "@tanstack/react-query";
import { Cpu, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { documentHref, newDocumentHref } from "@/components/drafts/links";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { EmptyState, QueryState } from "@/components/ui/states";

type Provider = Output<typeof client.budgets.providers>[number];

const COLUMNS: Column<Provider>[] = [
  { header: "Provider", cell: ({ name }) => name },
  { header: "Base URL for agents", cell: ({ baseUrl }) => <Code>{baseUrl}</Code>, phone: "bare" },
  { header: "Forwards to", cell: ({ url }) => url, grow: true },
  { header: "API", cell: (provider) => (provider.api === "anthropic" ? "Anthropic" : "OpenAI") },
  { header: "Roles", cell: ({ roles }) => roles.join(", ") },
];

export function Providers(): ReactNode {
  const providers = useQuery(api.budgets.providers.queryOptions());
  const create = useHasRole("admin") && (
    <ButtonLink href={newDocumentHref("ModelProvider")} icon={Plus}>
      New provider
    </ButtonLink>
  );
  const empty = (
    <EmptyState icon={Cpu} title="No providers yet" action={create}>
      A provider names a model API and the secret that holds its key. Agents then call it through this server,
      and never see the key.
    </EmptyState>
  );
  return (
    <QueryState query={providers} empty={empty}>
      {(rows) => (
        <>
          <DataTable
            label="Providers"
            columns={COLUMNS}
            rows={rows}
            rowKey={({ name }) => name}
            rowHref={({ name }) => documentHref("ModelProvider", name)}
          />
          <div>{create}</div>
        </>
      )}
    </QueryState>
  );
}
