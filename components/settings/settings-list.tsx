"use client";

import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { DeliveryStatus } from "@/components/notifications/delivery-status";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { FilterBar, SearchInput, Segmented } from "@/components/ui/filters";
import { Page, Split } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Absent } from "@/components/users/labels";
import { SigningKeys } from "./signing-keys";

type Setting = Output<typeof client.settings.get>["keys"][number];

const SHOWN = [
  { value: "all", label: "All" },
  { value: "changed", label: "Changed" },
] as const;

const sectionOf = ({ key }: Setting): string => /^(\w+)\./.exec(key)?.[1] ?? "general";

function Value({ setting: { state, value } }: { setting: Setting }): ReactNode {
  if (state === "hidden") return <Badge tone="accent">Set, and hidden</Badge>;
  if (value === null) return <Absent>Not set</Absent>;
  return <Code className={state === "changed" ? "font-medium text-accent" : undefined}>{value}</Code>;
}

function Sections({ settings }: { settings: readonly Setting[] }): ReactNode {
  if (settings.length === 0) return <EmptyState icon={SearchX} title="No setting matches" />;
  return [...new Set(settings.map(sectionOf))].map((section) => (
    <Card key={section} title={section} flush>
      <ul className="divide-y">
        {settings
          .filter((setting) => sectionOf(setting) === section)
          .map((setting) => (
            <li
              key={setting.key}
              className="grid gap-x-6 gap-y-1 px-4 py-2.5 sm:grid-cols-[minmax(0,1fr)_fit-content(45%)]"
            >
              <div title={setting.variable}>
                <Code className="font-medium">{setting.key}</Code>
                <p className="text-xs text-muted">{setting.description.replaceAll("`", "")}</p>
              </div>
              <div>
                <Value setting={setting} />
              </div>
            </li>
          ))}
      </ul>
    </Card>
  ));
}

export function SettingsList(): ReactNode {
  const settings = useQuery(api.settings.get.queryOptions());
  const [{ search, show }, setFilters] = useQueryStates({
    search: parseAsString.withDefault(""),
    show: parseAsStringLiteral(SHOWN.map(({ value }) => value)).withDefault("all"),
  });
  const matches = ({ key, variable, description, state }: Setting): boolean =>
    `${key} ${variable} ${description}`.toLowerCase().includes(search.toLowerCase()) &&
    (show === "all" || state === "changed" || state === "hidden");

  return (
    <Page
      title="Settings"
      description="What this server runs with. Change a setting in straza.yaml or its STRAZA_ variable, then restart."
    >
      <QueryState query={settings}>
        {({ version, database, file, keys }) => (
          <Split
            aside={
              <>
                <Card title="This server">
                  <DescriptionList>
                    <Detail label="Version">{version}</Detail>
                    <Detail label="Database">{database === "sqlite" ? "SQLite" : "PostgreSQL"}</Detail>
                    <Detail label="Settings file">{file ? <Code>{file}</Code> : <Absent />}</Detail>
                  </DescriptionList>
                </Card>
                <SigningKeys />
              </>
            }
          >
            <DeliveryStatus />
            <FilterBar>
              <SearchInput
                label="Search settings"
                value={search}
                onChange={(text) => setFilters({ search: text })}
              />
              <Segmented
                label="Show"
                options={SHOWN}
                value={show}
                onChange={(value) => setFilters({ show: value })}
              />
            </FilterBar>

            <Sections settings={keys.filter(matches)} />
          </Split>
        )}
      </QueryState>
    </Page>
  );
}
