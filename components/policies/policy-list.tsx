"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus, ShieldCheck } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { documentHref, newDocumentHref } from "@/components/drafts/links";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { FilterBar, SearchInput } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { SHIFTS } from "@/lib/replay/words";
import { EffectBadge } from "./effect-badge";
import { Simulator } from "./simulator";

type PolicyRow = Output<typeof client.documents.policySets>[number];

const COLUMNS: Column<PolicyRow>[] = [
  { header: "Name", cell: (set) => set.name },
  {
    header: "Description",
    grow: true,
    phone: "bare",
    cell: (set) =>
      set.description && (
        <span className="text-muted">
          <VisibleText>{set.description}</VisibleText>
        </span>
      ),
  },
  {
    header: "Applies to",
    cell: (set) => (
      <span className="inline-block max-w-56 truncate align-bottom">
        <VisibleText>{set.audience}</VisibleText>
      </span>
    ),
  },
  {
    header: "Rules",
    phone: "bare",
    cell: ({ rules, observes, records }) => (
      <span className="flex gap-1">
        {SHIFTS.filter((effect) => rules[effect] > 0).map((effect) => (
          <EffectBadge key={effect} effect={effect}>
            {rules[effect]} {effect}
          </EffectBadge>
        ))}
        {records && <Badge>Records</Badge>}
        {observes && <Badge tone="accent">Only observes</Badge>}
      </span>
    ),
  },
  { header: "Changed", cell: (set) => <RelativeTime at={set.updatedAt} /> },
];

function Sets(): ReactNode {
  const [search, setSearch] = useQueryState("search", parseAsString.withDefault(""));
  const sets = useQuery(api.documents.policySets.queryOptions());
  const matches = ({ name, description, audience }: PolicyRow): boolean =>
    `${name} ${description ?? ""} ${audience}`.toLowerCase().includes(search.toLowerCase());
  return (
    <QueryState
      query={sets}
      empty={
        <EmptyState icon={ShieldCheck} title="No policy is live">
          Until one is, the profile's default decides every local tool. Start with a new policy.
        </EmptyState>
      }
    >
      {(all) => (
        <>
          <FilterBar>
            <SearchInput label="Search policies" value={search} onChange={setSearch} />
          </FilterBar>
          {all.some(matches) ? (
            <DataTable
              label="Policies"
              columns={COLUMNS}
              rows={all.filter(matches)}
              rowKey={(set) => set.name}
              rowHref={(set) => documentHref("PolicySet", set.name)}
            />
          ) : (
            <EmptyState title="No policy matches">Try fewer words.</EmptyState>
          )}
        </>
      )}
    </QueryState>
  );
}

export function PolicyList(): ReactNode {
  const mayDraft = useHasRole("editor");
  return (
    <Page
      title="Policies"
      description="The live rules that allow, deny or hold each call. A deny beats a hold, and a hold beats an allow."
      actions={
        mayDraft && (
          <ButtonLink variant="primary" icon={Plus} href={newDocumentHref("PolicySet")}>
            New policy
          </ButtonLink>
        )
      }
    >
      <Tabs
        label="Policies"
        tabs={[
          { value: "live", label: "Live", content: <Sets /> },
          {
            value: "simulate",
            label: "Simulate a call",
            content: (
              <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
                <Simulator />
              </div>
            ),
          },
        ]}
      />
    </Page>
  );
}
