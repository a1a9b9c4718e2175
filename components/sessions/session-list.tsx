"use client";

import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { FilterBar, FilterChip, FilterSelect, given, SearchInput } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { SESSION_STATES, SessionTable } from "./session-table";

export function SessionList(): ReactNode {
  const [filters, setFilters] = useQueryStates({
    search: parseAsString.withDefault(""),
    state: parseAsStringLiteral(SESSION_STATES.map(({ value }) => value)),
    machine: parseAsString,
  });
  return (
    <Page title="Sessions" description="Each run of an agent, with what it did.">
      <FilterBar>
        <SearchInput
          label="Search by user"
          value={filters.search}
          onChange={(search) => setFilters({ search })}
        />
        <FilterSelect
          label="State"
          options={SESSION_STATES}
          value={filters.state}
          onChange={(state) => setFilters({ state })}
        />
        <FilterChip label="machine" value={filters.machine} onRemove={() => setFilters({ machine: null })} />
      </FilterBar>
      <SessionTable filter={given(filters)} />
    </Page>
  );
}
