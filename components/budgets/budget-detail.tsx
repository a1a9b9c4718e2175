"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Pencil, Wallet } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { editDocumentHref } from "@/components/drafts/links";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { TimeChart } from "@/components/ui/chart";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Calls } from "./activity";
import { type Budget, describeBudget, formatIn, SpendMeter, subjectLabel } from "./standing";

type Standing = Budget["standings"][number];
type Point = { at: Date; spent: number };

const AT_THE_LIMIT = { block: "Calls past it are refused.", approval: "Calls past it wait for an approval." };

/** What had been spent in the period by the end of each day, counted back from now. */
function accumulate(days: Point[], spentNow: number): Point[] {
  let later = days.reduce((sum, day) => sum + day.spent, 0);
  return days.map(({ at, spent }) => {
    later -= spent;
    return { at, spent: Math.max(0, spentNow - later) };
  });
}

function SpendAgainstLimit({ budget, standing }: { budget: Budget; standing: Standing }): ReactNode {
  const { scope, period, unit } = budget;
  const input = { scope, subject: standing.subject, days: period === "month" ? new Date().getUTCDate() : 30 };
  const spend = useQuery(api.budgets.spend.queryOptions({ input, placeholderData: keepPreviousData }));
  const title = { day: "Spend by day", month: "Spend so far this month", total: "Spend so far" }[period];
  return (
    <Card
      title={`${title}: ${subjectLabel(budget, standing.subject)}`}
      description="The dashed line is the limit now."
    >
      <QueryState query={spend}>
        {({ days }) => {
          const daily = days.map((day) => ({ at: day.at, spent: day[unit] }));
          return (
            <TimeChart
              label={title}
              points={period === "day" ? daily : accumulate(daily, standing.spent)}
              series={[{ key: "spent", label: "Spent", tone: "accent" }]}
              step="day"
              formatValue={formatIn(unit)}
              limit={standing.allowed}
            />
          );
        }}
      </QueryState>
    </Card>
  );
}

function Standings({ budget }: { budget: Budget }): ReactNode {
  const [chosen, choose] = useQueryState("subject");
  const { standings, unit, scope } = budget;
  const standing = standings.find(({ subject }) => subject === chosen) ?? standings[0];
  if (!standing) {
    return (
      <EmptyState icon={Wallet} title="Nothing spent in this period">
        Spend appears here when someone whom this budget limits makes a model call.
      </EmptyState>
    );
  }
  const format = formatIn(unit);
  const columns: Column<Standing>[] = [
    { header: "Who", cell: ({ subject }) => subjectLabel(budget, subject), grow: true },
    { header: "Reserved now", cell: ({ reserved }) => format(reserved), align: "right" },
    { header: "Raised by", cell: ({ raised }) => format(raised), align: "right" },
    { header: "Spent", cell: (row) => <SpendMeter {...row} unit={unit} />, phone: "bare" },
  ];
  return (
    <>
      <SpendAgainstLimit budget={budget} standing={standing} />
      <DataTable
        label="Spend against the limit"
        columns={columns}
        rows={standings}
        rowKey={({ subject }) => subject}
        onOpen={standings.length > 1 ? ({ subject }) => choose(subject) : undefined}
        isActive={(row) => standings.length > 1 && row === standing}
      />
      <Card title={`Latest calls: ${subjectLabel(budget, standing.subject)}`} flush>
        <Calls
          user={scope === "agent" ? standing.subject : undefined}
          session={scope === "run" ? standing.subject : undefined}
        />
      </Card>
    </>
  );
}

export function BudgetDetail({ name }: { name: string }): ReactNode {
  const query = useQuery(api.budgets.get.queryOptions({ input: { name } }));
  const budget = query.data;
  const edit = useHasRole("editor") && budget && (
    <ButtonLink href={editDocumentHref("Budget", name)} icon={Pencil}>
      Edit
    </ButtonLink>
  );
  return (
    <Page
      title={name}
      back={{ href: "/console/budgets", label: "Budgets" }}
      description={
        budget && `${describeBudget(budget)}. ${AT_THE_LIMIT[budget.onExceed]} ${budget.description ?? ""}`
      }
      actions={edit}
    >
      <QueryState query={query}>{(loaded) => <Standings budget={loaded} />}</QueryState>
    </Page>
  );
}
