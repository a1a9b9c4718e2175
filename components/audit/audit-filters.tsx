"use client";

import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { Input } from "@/components/ui/field";
import { FilterBar, FilterChip, FilterSelect, given, SearchInput } from "@/components/ui/filters";
import type { AuditFilter } from "@/lib/reports/audit-search";
import { EFFECT_LOOKS } from "./labels";

const PARSERS = {
  text: parseAsString.withDefault(""),
  effect: parseAsStringLiteral(EFFECT_LOOKS.map(({ value }) => value)),
  kind: parseAsString,
  from: parseAsString,
  to: parseAsString,
  user: parseAsString,
  session: parseAsString,
  machine: parseAsString,
  rule: parseAsString,
  ref: parseAsString,
};

/** Filters that links from other pages set. Each is shown as a chip. */
const LINKED = ["user", "session", "machine", "rule", "ref"] as const;

const KINDS = [
  { value: "decision", label: "Decisions" },
  { value: "approval.", label: "Approvals" },
  { value: "approval.approved", label: "Approvals given" },
  { value: "approval.denied", label: "Approvals denied" },
  { value: "session.", label: "Sessions" },
  { value: "machine.", label: "Machines" },
  { value: "spool.", label: "Gaps in a spool" },
  { value: "transcript.", label: "Transcripts" },
  { value: "tools.", label: "Changed tools" },
  { value: "draft.", label: "Drafts" },
  { value: "document.", label: "Documents" },
  { value: "model.", label: "Model calls" },
  { value: "flow.", label: "Flows" },
  { value: "sign-in.", label: "Sign-ins" },
  { value: "user.", label: "Users" },
  { value: "token.", label: "Tokens" },
  { value: "device.", label: "Devices" },
  { value: "secret.", label: "Secrets" },
  { value: "audit.", label: "The audit itself" },
];

/** The start of a day on the reader's own clock, so many days after the one that is named. */
function midnight(day: string | undefined, daysLater = 0): Date | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return Number.isNaN(date.getTime()) ? undefined : date;
}

export function useAuditFilter(): AuditFilter {
  const { from, to, ...filter } = given(useQueryStates(PARSERS)[0]);
  return { ...filter, from: midnight(from), to: midnight(to, 1) };
}

export function AuditFilters(): ReactNode {
  const [filters, setFilters] = useQueryStates(PARSERS);
  return (
    <FilterBar>
      <SearchInput label="Search the audit" value={filters.text} onChange={(text) => setFilters({ text })} />
      <FilterSelect
        label="Event"
        options={KINDS}
        value={filters.kind}
        onChange={(kind) => setFilters({ kind })}
      />
      <FilterSelect
        label="Effect"
        options={EFFECT_LOOKS}
        value={filters.effect}
        onChange={(effect) => setFilters({ effect })}
      />
      <div className="flex items-center gap-2 text-muted max-sm:w-full">
        <Input
          type="date"
          aria-label="From"
          value={filters.from ?? ""}
          onChange={({ target }) => setFilters({ from: target.value || null })}
        />
        to
        <Input
          type="date"
          aria-label="To"
          value={filters.to ?? ""}
          onChange={({ target }) => setFilters({ to: target.value || null })}
        />
      </div>
      {LINKED.map((key) => (
        <FilterChip key={key} label={key} value={filters[key]} onRemove={() => setFilters({ [key]: null })} />
      ))}
    </FilterBar>
  );
}
