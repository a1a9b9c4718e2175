"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Activity, SquareTerminal } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { FilterBar, Segmented } from "@/components/ui/filters";
import { formatCount } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { formatDollars } from "@/lib/budgets/amounts";
import { SpendMeter, shortSession } from "./standing";

type Share = Output<typeof client.budgets.breakdown>[number];
type Call = Output<typeof client.budgets.calls>["items"][number];
type Run = Output<typeof client.budgets.runs>["items"][number];

const NO_CALLS = (
  <EmptyState icon={Activity} title="No model calls">
    Calls appear here when an agent uses a provider through this server. Their prompts are never stored.
  </EmptyState>
);

const PERIODS = [
  { value: "day", label: "Today" },
  { value: "month", label: "This month" },
  { value: "total", label: "All time" },
] as const;
const periodParser = parseAsStringLiteral(PERIODS.map(({ value }) => value)).withDefault("month");

export function Breakdown({ by }: { by: "user" | "model" }): ReactNode {
  const [period, setPeriod] = useQueryState("period", periodParser);
  const shares = useQuery(api.budgets.breakdown.queryOptions({ input: { by, period } }));
  const columns: Column<Share>[] = [
    { header: by === "user" ? "User" : "Model", cell: ({ name }) => name, grow: true },
    { header: "Calls", cell: ({ calls }) => formatCount(calls), align: "right" },
    { header: "Tokens", cell: ({ tokens }) => formatCount(tokens), align: "right" },
    {
      header: "Cost",
      cell: ({ usd, calls, unpriced }) => (unpriced === calls ? "No price" : formatDollars(usd)),
      align: "right",
    },
  ];
  return (
    <>
      <FilterBar>
        <Segmented label="Period" options={PERIODS} value={period} onChange={setPeriod} />
      </FilterBar>
      <QueryState query={shares} empty={NO_CALLS}>
        {(rows) => (
          <DataTable label={`Spend by ${by}`} columns={columns} rows={rows} rowKey={({ name }) => name} />
        )}
      </QueryState>
    </>
  );
}

const BASIS_BADGES: Record<Call["basis"], ReactNode> = {
  reported: null,
  estimated: <Badge tone="warning">Estimated</Badge>,
  reserved: <Badge tone="warning">Charged as reserved</Badge>,
  failed: <Badge tone="danger">Failed</Badge>,
};

const CALL_COLUMNS: Column<Call>[] = [
  {
    header: "Model",
    cell: ({ provider, model, basis }) => (
      <>
        <span className="text-muted">{provider}/</span>
        {model} {BASIS_BADGES[basis]}
      </>
    ),
    grow: true,
  },
  { header: "User", cell: ({ user }) => user },
  { header: "Input", cell: (call) => formatCount(call.inputTokens), align: "right" },
  {
    header: "From cache",
    cell: (call) => formatCount(call.cacheReadTokens),
    align: "right",
    phone: "hidden",
  },
  { header: "Output", cell: (call) => formatCount(call.outputTokens), align: "right" },
  { header: "Cost", cell: ({ usd }) => (usd === null ? "No price" : formatDollars(usd)), align: "right" },
  { header: "When", cell: ({ at }) => <RelativeTime at={at} />, phone: "bare" },
];

export function Calls(filter: { user?: string; session?: string }): ReactNode {
  const paging = usePaging(filter);
  const input = { ...filter, cursor: paging.cursor };
  const calls = useQuery(api.budgets.calls.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <>
      <QueryState query={calls} empty={NO_CALLS}>
        {({ items }) => (
          <DataTable label="Model calls" columns={CALL_COLUMNS} rows={items} rowKey={({ id }) => id} />
        )}
      </QueryState>
      <Pager paging={paging} next={calls.data?.nextCursor} />
    </>
  );
}

const RUN_COLUMNS: Column<Run>[] = [
  {
    header: "Program",
    cell: ({ program, session }) => (
      <>
        <VisibleText>{program}</VisibleText>{" "}
        <span className="font-normal text-muted">{shortSession(session)}</span>
      </>
    ),
    grow: true,
  },
  { header: "User", cell: ({ user }) => user },
  { header: "Calls", cell: ({ calls }) => formatCount(calls), align: "right" },
  {
    header: "Spent",
    cell: ({ usd, allowed }) =>
      allowed ? <SpendMeter spent={usd} allowed={allowed} unit="usd" /> : formatDollars(usd),
  },
  { header: "Started", cell: ({ startedAt }) => <RelativeTime at={startedAt} /> },
  {
    header: "State",
    cell: ({ endedAt }) => (
      <Badge tone={endedAt ? "neutral" : "accent"} dot>
        {endedAt ? "Ended" : "Running"}
      </Badge>
    ),
    phone: "bare",
  },
];

export function Runs(): ReactNode {
  const paging = usePaging();
  const input = { cursor: paging.cursor };
  const runs = useQuery(api.budgets.runs.queryOptions({ input, placeholderData: keepPreviousData }));
  const example = <CodeBlock label="Command" code="straza run --budget 5 --on-exceed approval -- claude" />;
  const empty = (
    <EmptyState icon={SquareTerminal} title="No runs yet" action={example}>
      Start an agent like this, on an enrolled machine, to meter its model calls.
    </EmptyState>
  );
  return (
    <>
      <QueryState query={runs} empty={empty}>
        {({ items }) => (
          <DataTable
            label="Runs"
            columns={RUN_COLUMNS}
            rows={items}
            rowKey={({ session }) => session}
            rowHref={({ session }) => `/console/sessions/${session}`}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={runs.data?.nextCursor} />
    </>
  );
}
