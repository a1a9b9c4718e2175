"use client";

import { useQuery } from "@tanstack/react-query";
import { Fingerprint, SearchX } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { ButtonLink } from "@/components/ui/button";
import { FilterBar, FilterSelect, SearchInput } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { Device } from "@/lib/devices/shapes";
import { DEVICE_STATES, DeviceTable } from "./device-table";

const FILTERS = { search: parseAsString.withDefault(""), state: parseAsString };
const STATE_OPTIONS = Object.entries(DEVICE_STATES).map(([value, { label }]) => ({ value, label }));

export function AllDevices(): ReactNode {
  const [filters, setFilters] = useQueryStates(FILTERS);
  const devices = useQuery(api.devices.list.queryOptions());
  const matches = ({ user, name, state }: Device): boolean =>
    `${user} ${name}`.toLowerCase().includes(filters.search.toLowerCase()) &&
    (filters.state ?? state) === state;

  return (
    <Page
      title="Devices"
      description="The keys that sign people's decisions. After a person's first, each is admitted by one of theirs or by an admin."
      actions={<ButtonLink href="/self-service/devices">Your devices</ButtonLink>}
    >
      <FilterBar>
        <SearchInput
          label="Search devices"
          value={filters.search}
          onChange={(search) => setFilters({ search })}
        />
        <FilterSelect
          label="State"
          value={filters.state}
          options={STATE_OPTIONS}
          onChange={(state) => setFilters({ state })}
        />
      </FilterBar>
      <QueryState
        query={devices}
        empty={
          <EmptyState icon={Fingerprint} title="No devices yet">
            People add one on the self-service page, or when they first confirm a call of their own.
          </EmptyState>
        }
      >
        {(all) =>
          all.some(matches) ? (
            <DeviceTable devices={all.filter(matches)} among={all} showUser />
          ) : (
            <EmptyState icon={SearchX} title="No device matches">
              Change the search or the state.
            </EmptyState>
          )
        }
      </QueryState>
    </Page>
  );
}
