"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Badge } from "@/components/ui/badge";
import { type Column, DataTable } from "@/components/ui/data-table";
import { FilterBar, FilterSelect, given, SearchInput } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { USER_TYPES } from "@/lib/policy/types";
import type { CoveredUser, UserFilter } from "@/lib/reports/users";
import { Absent, AttestationBadge, NameBadges, USER_TYPE_LOOKS, userHref } from "./labels";
import { NewUser } from "./user-forms";

function Name({ user }: { user: CoveredUser }): ReactNode {
  const { icon: Icon, label } = USER_TYPE_LOOKS[user.type];
  return (
    <>
      <Icon
        role="img"
        aria-hidden={false}
        aria-label={label}
        className="mr-2 inline align-text-bottom text-muted"
      />
      <span className="mr-2">{user.name}</span>
      {user.disabled ? (
        <Badge tone="danger">disabled</Badge>
      ) : (
        user.consoleRole && <Badge tone="accent">{user.consoleRole}</Badge>
      )}
    </>
  );
}

export function Coverage({ user: { machines, lastSession } }: { user: CoveredUser }): ReactNode {
  if (lastSession?.harness) {
    return (
      <>
        <VisibleText>{lastSession.harness}</VisibleText> <AttestationBadge level={lastSession.attestation} />
      </>
    );
  }
  if (lastSession) return machines > 0 ? "Enrolled, and has a token" : "Token only";
  return machines > 0 ? "Enrolled, no session yet" : <Absent>Not enrolled</Absent>;
}

const COLUMNS: Column<CoveredUser>[] = [
  { header: "Name", cell: (user) => <Name user={user} /> },
  {
    header: "Roles",
    cell: ({ roles }) => roles.length > 0 && <NameBadges names={roles} most={3} />,
    phone: "bare",
  },
  { header: "Sponsor", cell: (user) => user.sponsor },
  { header: "Coverage", cell: (user) => <Coverage user={user} />, phone: "bare" },
  {
    header: "Last seen",
    cell: ({ lastSession }) => lastSession && <RelativeTime at={lastSession.lastSeenAt} />,
  },
];

export function UserTable({ filter, empty }: { filter: UserFilter; empty: ReactNode }): ReactNode {
  const paging = usePaging(filter);
  const users = useQuery(
    api.users.list.queryOptions({
      input: { ...filter, cursor: paging.cursor },
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <>
      <QueryState query={users} empty={empty}>
        {({ items }) => (
          <DataTable
            label="Users"
            columns={COLUMNS}
            rows={items}
            rowKey={(user) => user.name}
            rowHref={(user) => userHref(user.name)}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={users.data?.nextCursor} />
    </>
  );
}

const COVERAGE = [
  { value: "enrolled", label: "Enrolled" },
  { value: "never", label: "Never enrolled" },
] as const;

export function UserList(): ReactNode {
  const [filters, setFilters] = useQueryStates({
    search: parseAsString.withDefault(""),
    type: parseAsStringLiteral(USER_TYPES),
    role: parseAsString,
    coverage: parseAsStringLiteral(COVERAGE.map(({ value }) => value)),
  });
  const { data: roles = [] } = useQuery(api.roles.list.queryOptions());
  return (
    <Page
      title="Users"
      description="People, the agents that they sponsor, and how far governance reaches each."
      actions={useHasRole("admin") && <NewUser />}
    >
      <FilterBar>
        <SearchInput
          label="Search users"
          value={filters.search}
          onChange={(search) => setFilters({ search })}
        />
        <FilterSelect
          label="Type"
          options={USER_TYPES.map((value) => ({ value, label: USER_TYPE_LOOKS[value].label }))}
          value={filters.type}
          onChange={(type) => setFilters({ type })}
        />
        <FilterSelect
          label="Role"
          options={roles.map(({ name }) => ({ value: name, label: name }))}
          value={filters.role}
          onChange={(role) => setFilters({ role })}
        />
        <FilterSelect
          label="Coverage"
          options={COVERAGE}
          value={filters.coverage}
          onChange={(coverage) => setFilters({ coverage })}
        />
      </FilterBar>
      <UserTable
        filter={given(filters)}
        empty={
          <EmptyState icon={Users} title="No user matches">
            Change the search or the filters.
          </EmptyState>
        }
      />
    </Page>
  );
}
