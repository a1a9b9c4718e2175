"use client";

import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Laptop } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { ConfirmDialog } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { Absent, UserLink } from "@/components/users/labels";
import type { ListedMachine, MachineFilter } from "@/lib/reports/machines";

function State({ disabled, recordsMissing }: ListedMachine): ReactNode {
  return (
    <span className="inline-flex gap-1.5">
      <Badge tone={disabled ? "danger" : "success"} dot>
        {disabled ? "Disabled" : "Enabled"}
      </Badge>
      {recordsMissing > 0 && <Badge tone="warning">{plural(recordsMissing, "audit record")} missing</Badge>}
    </span>
  );
}

const COLUMNS: Column<ListedMachine>[] = [
  { header: "Name", cell: ({ name }) => <VisibleText>{name}</VisibleText> },
  { header: "State", cell: (machine) => <State {...machine} />, phone: "bare" },
  { header: "User", cell: ({ user }) => <UserLink name={user} /> },
  { header: "Platform", cell: ({ platform }) => <VisibleText>{platform}</VisibleText>, phone: "hidden" },
  { header: "Enrolled", cell: ({ enrolledAt }) => <RelativeTime at={enrolledAt} />, phone: "hidden" },
  {
    header: "Last seen",
    cell: ({ lastSeenAt }) => (lastSeenAt ? <RelativeTime at={lastSeenAt} /> : <Absent>Never</Absent>),
  },
];

function Toggle({ machine: { id, user, disabled } }: { machine: ListedMachine }): ReactNode {
  const change = useMutation(api.machines.change.mutationOptions());
  const verb = disabled ? "Enable" : "Disable";
  return (
    <ConfirmDialog
      title={`${verb} this machine of ${user}?`}
      description={
        disabled
          ? "Its agents can check in again."
          : "Its sessions are denied, and it cannot check in until you enable it."
      }
      variant={disabled ? "primary" : "danger"}
      confirmLabel={`${verb} machine`}
      onConfirm={() => change.mutateAsync({ id, disabled: !disabled })}
      trigger={<Button size="sm">{verb}</Button>}
    />
  );
}

export function EnrolCommands(): ReactNode {
  return (
    <CodeBlock
      code={`straza enroll --server ${location.origin}\nstraza install claude-code`}
      label="Commands"
    />
  );
}

export function MachineTable({ filter }: { filter: MachineFilter }): ReactNode {
  const paging = usePaging(filter);
  const machines = useQuery(
    api.machines.list.queryOptions({
      input: { ...filter, cursor: paging.cursor },
      placeholderData: keepPreviousData,
    }),
  );
  const isAdmin = useHasRole("admin");
  const empty = filter.search ? (
    <EmptyState icon={Laptop} title="No machine matches" />
  ) : (
    <EmptyState icon={Laptop} title="No machines yet" action={<EnrolCommands />}>
      Run this where the agent works.
    </EmptyState>
  );
  return (
    <>
      <QueryState query={machines} empty={empty}>
        {({ items }) => (
          <DataTable
            label="Machines"
            columns={COLUMNS}
            rows={items}
            rowKey={({ id }) => id}
            rowHref={({ id }) => `/console/sessions?machine=${id}`}
            actions={isAdmin ? (machine) => <Toggle machine={machine} /> : undefined}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={machines.data?.nextCursor} />
    </>
  );
}
