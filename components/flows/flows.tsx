"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ListChecks, Plus, Workflow } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { documentHref, newDocumentHref } from "@/components/drafts/links";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { FilterSelect } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { SHOWN_STATES } from "@/lib/flows/states";
import { type Flow, StartDialog } from "./start-dialog";
import { LOOKS, StateBadge } from "./state";

type Execution = Output<typeof client.flows.executions>["items"][number];

const FLOW_COLUMNS: Column<Flow>[] = [
  { header: "Flow", cell: ({ name }) => name },
  {
    header: "Steps",
    cell: ({ steps }) => <span className="text-muted">{steps.join(" → ")}</span>,
    grow: true,
    phone: "bare",
  },
];

const EXECUTION_COLUMNS: Column<Execution>[] = [
  { header: "Flow", cell: ({ flow }) => flow, grow: true },
  { header: "State", cell: ({ state }) => <StateBadge state={state} />, phone: "bare" },
  { header: "Step", cell: ({ position, stepCount }) => `${position + 1} of ${stepCount}` },
  { header: "Started by", cell: ({ user }) => user },
  { header: "Started", cell: ({ startedAt }) => <RelativeTime at={startedAt} />, phone: "bare" },
];

const STATE_OPTIONS = SHOWN_STATES.map((value) => ({ value, label: LOOKS[value].label }));

function Executions({ flows = [] }: { flows?: Flow[] }): ReactNode {
  const [filters, setFilters] = useQueryStates({
    flow: parseAsString,
    state: parseAsStringLiteral(SHOWN_STATES),
  });
  const paging = usePaging(filters);
  const input = { flow: filters.flow ?? undefined, state: filters.state ?? undefined, cursor: paging.cursor };
  const executions = useQuery(
    api.flows.executions.queryOptions({ input, placeholderData: keepPreviousData }),
  );
  const flowOptions = flows.map(({ name }) => ({ value: name, label: name }));
  const empty = (
    <EmptyState
      icon={ListChecks}
      title={filters.flow || filters.state ? "No execution matches" : "No executions yet"}
    >
      Start a flow here, with strazactl flows start, or through the API.
    </EmptyState>
  );
  const actions = (
    <>
      <FilterSelect
        label="Flow"
        options={flowOptions}
        value={filters.flow}
        onChange={(flow) => setFilters({ flow })}
      />
      <FilterSelect
        label="State"
        options={STATE_OPTIONS}
        value={filters.state}
        onChange={(state) => setFilters({ state })}
      />
    </>
  );
  return (
    <Card title="Executions" actions={actions} flush>
      <QueryState query={executions} empty={empty}>
        {({ items }) => (
          <DataTable
            label="Executions"
            columns={EXECUTION_COLUMNS}
            rows={items}
            rowKey={({ id }) => id}
            rowHref={({ id }) => `/console/flows/${id}`}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={executions.data?.nextCursor} />
    </Card>
  );
}

export function Flows(): ReactNode {
  const flows = useQuery(api.flows.list.queryOptions());
  const create = useHasRole("editor") && (
    <ButtonLink href={newDocumentHref("Flow")} variant="primary" icon={Plus}>
      New flow
    </ButtonLink>
  );
  const empty = (
    <EmptyState icon={Workflow} title="No flows yet">
      Publish a Flow document with the tools to call and the approvals to ask for between them.
    </EmptyState>
  );
  return (
    <Page
      title="Flows"
      description="Tool calls in a fixed order, with a person's approval between them."
      actions={create}
    >
      <QueryState query={flows} empty={empty}>
        {(rows) => (
          <DataTable
            label="Flows"
            columns={FLOW_COLUMNS}
            rows={rows}
            rowKey={({ name }) => name}
            rowHref={({ name }) => documentHref("Flow", name)}
            actions={(flow) => <StartDialog flow={flow} />}
          />
        )}
      </QueryState>
      <Executions flows={flows.data} />
    </Page>
  );
}
