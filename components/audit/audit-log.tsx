"use client";

import { useMutation } from "@tanstack/react-query";
import { Download, Pause, Play, ScrollText } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { fetchRest } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatTimestamp } from "@/components/ui/format";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { AuditRow } from "@/lib/reports/audit-records";
import type { AuditFilter } from "@/lib/reports/audit-search";
import { AuditFilters, useAuditFilter } from "./audit-filters";
import { EventBadge, Subject } from "./labels";
import { OlderRecords } from "./older-records";
import { RecordSheet, useOpenRecord } from "./record-sheet";
import { useAuditSearch } from "./use-audit-search";
import { VerifyAudit } from "./verify-audit";

const COLUMNS: Column<AuditRow>[] = [
  {
    header: "Time",
    cell: ({ at }) => <span className="text-muted tabular-nums">{formatTimestamp(at)}</span>,
  },
  { header: "Event", cell: (record) => <EventBadge record={record} />, phone: "bare" },
  { header: "User", cell: (record) => record.user, phone: "bare" },
  { header: "Subject", cell: (record) => <Subject record={record} />, grow: true, phone: "bare" },
  {
    header: "Rule",
    cell: ({ rule }) => rule && <span className="block max-w-56 truncate text-muted">{rule}</span>,
    phone: "hidden",
  },
  { header: "Source", cell: ({ source }) => <span className="text-muted">{source}</span>, phone: "hidden" },
];

async function save(filter: AuditFilter, format: "csv" | "json"): Promise<void> {
  const query = new URLSearchParams({ format });
  for (const [key, value] of Object.entries(filter)) {
    if (value) query.set(key, value instanceof Date ? value.toISOString() : value);
  }
  const href = URL.createObjectURL(await (await fetchRest(`/audit/download?${query}`)).blob());
  Object.assign(document.createElement("a"), { href, download: `audit.${format}` }).click();
  URL.revokeObjectURL(href);
}

function Export({ filter }: { filter: AuditFilter }): ReactNode {
  const download = useMutation({
    mutationFn: (format: "csv" | "json") => save(filter, format),
    onError: (error) => toast.error(error.message),
  });
  return (
    <Menu
      trigger={
        <Button icon={Download} busy={download.isPending}>
          Export
        </Button>
      }
    >
      <MenuItem onSelect={() => download.mutate("csv")}>Matching records as CSV</MenuItem>
      <MenuItem onSelect={() => download.mutate("json")}>Matching records as JSON</MenuItem>
    </Menu>
  );
}

export function AuditLog(): ReactNode {
  const filter = useAuditFilter();
  const [paused, setPaused] = useState(false);
  const search = useAuditSearch(filter, paused);
  const openRecord = useOpenRecord();

  function toggle(): void {
    setPaused(search.live);
    if (!search.live) search.restart();
  }

  return (
    <Page
      title="Audit"
      description="Every decision and every change, in a hash chain."
      status={
        <Badge tone={search.live ? "success" : "neutral"} dot>
          {search.live ? "Live" : "Paused"}
        </Badge>
      }
      actions={
        <>
          <Button icon={search.live ? Pause : Play} onClick={toggle}>
            {search.live ? "Pause" : "Resume"}
          </Button>
          <VerifyAudit />
          <Export filter={filter} />
        </>
      }
    >
      <AuditFilters />
      <QueryState
        query={search.query}
        empty={
          <EmptyState icon={ScrollText} title="No record matches">
            Change the search or the filters.
          </EmptyState>
        }
      >
        {(records) => (
          <DataTable
            label="Audit records"
            columns={COLUMNS}
            rows={records}
            rowKey={({ id }) => id}
            onOpen={({ id }) => openRecord(id)}
          />
        )}
      </QueryState>
      <OlderRecords search={search} />
      <RecordSheet />
    </Page>
  );
}
