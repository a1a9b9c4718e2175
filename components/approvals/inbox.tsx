"use client";

import { useQuery } from "@tanstack/react-query";
import { CircleCheck, SearchX, X } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { auditHref } from "@/components/audit/labels";
import { PhoneLink } from "@/components/devices/phone-link";
import { NotificationsButton } from "@/components/notifications/notifications-button";
import { Kbd } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { FilterBar, FilterSelect, given, SearchInput, Segmented } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { KINDS, SCOPES, STAGES, type Stage } from "@/lib/approvals/model";
import type { InboxItem } from "@/lib/approvals/shapes";
import { InboxList } from "./inbox-list";
import { KIND_LABEL, type Site, STAGE_LOOK } from "./look";
import { RequestView } from "./request-view";
import { useSelection, useWideScreen } from "./use-selection";

const FILTERS = {
  stage: parseAsStringLiteral(STAGES).withDefault("pending"),
  kind: parseAsStringLiteral(KINDS),
  scope: parseAsStringLiteral(SCOPES),
  search: parseAsString.withDefault(""),
  user: parseAsString,
  session: parseAsString,
};
const STAGE_OPTIONS = STAGES.map((value) => ({ value, label: STAGE_LOOK[value].label }));
const KIND_OPTIONS = KINDS.map((value) => ({ value, label: KIND_LABEL[value] }));

function Nothing({ site, stage, filtered }: { site: Site; stage: Stage; filtered: boolean }): ReactNode {
  if (filtered) {
    return (
      <EmptyState icon={SearchX} title="No request matches">
        Try another state, or clear the filters.
      </EmptyState>
    );
  }
  if (stage !== "pending") {
    const audit = site === "console" && (
      <ButtonLink href={auditHref({ kind: "approval." })}>Open the audit</ButtonLink>
    );
    return (
      <EmptyState
        title={stage === "approved" ? "No approval waits to be used" : `No ${stage} requests`}
        action={audit}
      >
        {stage === "approved"
          ? "Once its call has gone ahead, a request is under Used."
          : "Finished requests stay here for some days."}{" "}
        The audit keeps every decision.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={CircleCheck} title="Nothing is waiting">
      When a rule holds an agent's call for a person, it appears here at once.
    </EmptyState>
  );
}

interface PanesProps {
  site: Site;
  items: readonly InboxItem[];
  empty: ReactNode;
  pager: ReactNode;
}

function TwoPanes({ site, items, empty, pager }: PanesProps): ReactNode {
  const { selected, select, advance } = useSelection(items);
  if (!selected) return empty;
  return (
    <div className="grid grid-cols-[minmax(17rem,1fr)_minmax(0,2fr)] items-start gap-4">
      <div className="sticky top-4 flex max-h-[calc(100dvh-2rem)] flex-col gap-2">
        {items.length > 0 ? (
          <InboxList site={site} items={items} selected={selected} onSelect={select} />
        ) : (
          empty
        )}
        {pager}
        <p className="flex flex-wrap gap-x-3 gap-y-1 px-1 text-xs text-muted">
          <span>
            <Kbd>J</Kbd> <Kbd>K</Kbd> move
          </span>
          <span>
            <Kbd>A</Kbd> approve
          </span>
          <span>
            <Kbd>D</Kbd> deny
          </span>
          <span>
            <Kbd>R</Kbd> reason
          </span>
        </p>
      </div>
      <RequestView site={site} reference={selected} heading="h2" onDecided={advance} />
    </div>
  );
}

function OnePane({ site, items, empty, pager }: PanesProps): ReactNode {
  return (
    <>
      {items.length > 0 ? <InboxList site={site} items={items} /> : empty}
      {pager}
    </>
  );
}

export function Inbox({ site }: { site: Site }): ReactNode {
  const [filters, setFilters] = useQueryStates(FILTERS);
  const { stage, ...narrowing } = given(filters);
  const paging = usePaging(filters);
  const input = {
    scope: site === "console" ? "all" : "involved",
    ...narrowing,
    stage,
    cursor: paging.cursor,
  } as const;
  const requests = useQuery(api.approvals.list.queryOptions({ input }));
  const Panes = useWideScreen() ? TwoPanes : OnePane;
  const { user, session } = filters;

  return (
    <Page
      title="Approvals"
      actions={
        <>
          <NotificationsButton />
          <PhoneLink />
        </>
      }
    >
      <FilterBar>
        <Segmented
          label="State"
          options={STAGE_OPTIONS}
          value={filters.stage}
          onChange={(stage) => setFilters({ stage })}
        />
        <div
          className={
            site === "console" || filters.stage !== "pending" || filters.search
              ? "contents"
              : "contents max-sm:hidden"
          }
        >
          <SearchInput
            label="Search requests"
            value={filters.search}
            onChange={(search) => setFilters({ search })}
          />
        </div>
        {site === "console" && (
          <>
            <FilterSelect
              label="Kind"
              options={KIND_OPTIONS}
              value={filters.kind}
              onChange={(kind) => setFilters({ kind })}
            />
            <FilterSelect
              label="Person"
              options={[{ value: "involved", label: "Involving me" }]}
              value={filters.scope}
              onChange={(scope) => setFilters({ scope })}
            />
          </>
        )}
        {(user || session) && (
          <Button icon={X} onClick={() => setFilters({ user: null, session: null })}>
            {user ? `Only ${user}` : "Only one session"}
          </Button>
        )}
      </FilterBar>
      <QueryState query={requests}>
        {({ items, nextCursor }) => (
          <Panes
            key={JSON.stringify(input)}
            site={site}
            items={items}
            empty={<Nothing site={site} stage={filters.stage} filtered={Object.keys(narrowing).length > 0} />}
            pager={<Pager paging={paging} next={nextCursor} />}
          />
        )}
      </QueryState>
    </Page>
  );
}
