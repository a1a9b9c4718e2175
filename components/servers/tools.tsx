"use client";

import { Wrench } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { type Column, DataTable } from "@/components/ui/data-table";
import { FilterBar, SearchInput } from "@/components/ui/filters";
import { formatCount } from "@/components/ui/format";
import { EmptyState } from "@/components/ui/states";
import { VisibleText } from "@/components/ui/visible-text";
import type { AppDetail } from "@/lib/gateway/report";

type Tool = AppDetail["tools"][number];

const MAX_ROWS = 200;

const COLUMNS: Column<Tool>[] = [
  {
    header: "Name",
    cell: (tool) => (
      <span className="font-mono text-xs" title={`${tool.gatewayName} at /mcp`}>
        <VisibleText>{tool.name}</VisibleText>
      </span>
    ),
  },
  {
    header: "Description",
    cell: ({ description }) =>
      description && (
        <span className="text-muted" title={description}>
          <VisibleText>{description}</VisibleText>
        </span>
      ),
    grow: true,
    phone: "bare",
  },
];

export function Tools({ tools }: { tools: readonly Tool[] }): ReactNode {
  const [search, setSearch] = useQueryState("search", parseAsString.withDefault(""));
  if (tools.length === 0) {
    return (
      <EmptyState icon={Wrench} title="No accepted tools">
        Publishing a server accepts what it offers then. If it could not be reached, check it again and review
        what it offers.
      </EmptyState>
    );
  }
  const found = tools.filter((tool) =>
    `${tool.gatewayName} ${tool.name} ${tool.description ?? ""}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <FilterBar>
        <SearchInput label="Search tools" value={search} onChange={setSearch} />
      </FilterBar>
      {found.length === 0 ? (
        <EmptyState icon={Wrench} title="No tool matches" />
      ) : (
        <DataTable
          label="Tools"
          columns={COLUMNS}
          rows={found.slice(0, MAX_ROWS)}
          rowKey={(tool) => tool.name}
        />
      )}
      {found.length > MAX_ROWS && (
        <p className="text-muted">Search to find the other {formatCount(found.length - MAX_ROWS)}.</p>
      )}
    </div>
  );
}
