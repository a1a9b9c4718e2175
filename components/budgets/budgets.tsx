"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus, Wallet } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { newDocumentHref } from "@/components/drafts/links";
import { ButtonLink } from "@/components/ui/button";
import { Card, Stat } from "@/components/ui/card";
import { TimeChart } from "@/components/ui/chart";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatCompact, plural } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { formatDollars } from "@/lib/budgets/amounts";
import type { Totals } from "@/lib/budgets/reports";
import { Breakdown, Calls, Runs } from "./activity";
import { Providers } from "./providers";
import { type Budget, describeBudget, ON_EXCEED_LABELS, SpendMeter, subjectLabel } from "./standing";

const COLUMNS: Column<Budget>[] = [
  { header: "Budget", cell: (budget) => budget.name },
  { header: "Limit", cell: describeBudget, grow: true, phone: "bare" },
  { header: "At the limit", cell: (budget) => ON_EXCEED_LABELS[budget.onExceed] },
  {
    header: "Biggest spender",
    cell: (budget) => budget.standings[0] && subjectLabel(budget, budget.standings[0].subject),
    phone: "hidden",
  },
  {
    header: "Spent",
    cell: ({ standings: [top], limit, unit }) => (
      <SpendMeter spent={top?.spent ?? 0} allowed={top?.allowed ?? limit} unit={unit} />
    ),
    phone: "bare",
  },
];

function Total({ label, totals }: { label: string; totals: Totals }): ReactNode {
  const unpriced = totals.unpriced > 0 ? `, ${formatCompact(totals.unpriced)} without a price` : "";
  const hint = `${formatCompact(totals.tokens)} tokens in ${plural(totals.calls, "call")}${unpriced}`;
  return <Stat label={label} value={formatDollars(totals.usd)} hint={hint} />;
}

function Spend({ budgets = [] }: { budgets?: Budget[] }): ReactNode {
  const spend = useQuery(api.budgets.spend.queryOptions({ input: { days: 30 } }));
  const daily = budgets.find(
    ({ scope, period, unit }) => scope === "workspace" && period === "day" && unit === "usd",
  );
  return (
    <QueryState query={spend}>
      {({ today, month, total, days }) =>
        total.calls > 0 && (
          <>
            <div className="grid grid-cols-2 gap-4 max-sm:*:last:col-span-2 sm:grid-cols-3">
              <Total label="Today" totals={today} />
              <Total label="This month" totals={month} />
              <Total label="All time" totals={total} />
            </div>
            <Card title="Spend by day" description="The last 30 days, in UTC.">
              <TimeChart
                label="Spend by day"
                points={days}
                series={[{ key: "usd", label: "Spend", tone: "accent" }]}
                step="day"
                formatValue={formatDollars}
                limit={daily?.standings[0]?.allowed}
              />
            </Card>
          </>
        )
      }
    </QueryState>
  );
}

export function Budgets(): ReactNode {
  const budgets = useQuery(api.budgets.list.queryOptions());
  const create = useHasRole("editor") && (
    <ButtonLink href={newDocumentHref("Budget")} variant="primary" icon={Plus}>
      New budget
    </ButtonLink>
  );
  const empty = (
    <EmptyState icon={Wallet} title="No budgets yet">
      A budget limits a run, each user or the whole workspace, in money or tokens. It counts the model calls
      that go through a provider, so add one of those first.
    </EmptyState>
  );
  const limits = (
    <QueryState query={budgets} empty={empty}>
      {(rows) => (
        <DataTable
          label="Budgets"
          columns={COLUMNS}
          rows={rows}
          rowKey={({ name }) => name}
          rowHref={({ name }) => `/console/budgets/${name}`}
        />
      )}
    </QueryState>
  );
  return (
    <Page
      title="Budgets"
      description="What model calls cost, against the limits that hold them."
      actions={create}
    >
      <Spend budgets={budgets.data} />
      <Tabs
        label="Budgets"
        tabs={[
          { value: "limits", label: "Limits", count: budgets.data?.length, content: limits },
          { value: "users", label: "By user", content: <Breakdown by="user" /> },
          { value: "models", label: "By model", content: <Breakdown by="model" /> },
          { value: "runs", label: "Runs", content: <Runs /> },
          { value: "calls", label: "Calls", content: <Calls /> },
          { value: "providers", label: "Providers", content: <Providers /> },
        ]}
      />
    </Page>
  );
}
