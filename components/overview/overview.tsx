"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { auditHref, EFFECT_LOOKS, ruleHref } from "@/components/audit/labels";
import { TextLink } from "@/components/ui/button";
import { Card, Stat } from "@/components/ui/card";
import { TimeChart } from "@/components/ui/chart";
import { Segmented } from "@/components/ui/filters";
import { formatCount, formatDuration, plural } from "@/components/ui/format";
import { Page } from "@/components/ui/page";
import { QueryState } from "@/components/ui/states";
import { BarList, type BarRow } from "./bar-list";
import { FirstRunChecklist } from "./first-run";
import { ServerHealth } from "./server-health";

type Report = Output<typeof client.overview.get>;

const PERIODS = [
  { value: "day", label: "24 hours" },
  { value: "week", label: "7 days" },
  { value: "month", label: "30 days" },
] as const;

const WAITS = [
  { label: "Under 10 seconds", below: 10 },
  { label: "10 seconds to a minute", below: 60 },
  { label: "1 to 5 minutes", below: 300 },
  { label: "5 minutes to an hour", below: 3600 },
  { label: "Longer", below: Infinity },
];

// Green against red would be lost on a colour-blind reader.
const SERIES = EFFECT_LOOKS.map(
  ({ value, label, tone }) => ({ key: value, label, tone: tone === "success" ? "accent" : tone }) as const,
);
const REFRESH_MS = 10_000;

function waitRows(seconds: readonly number[]): BarRow[] {
  return WAITS.map((wait) => ({
    label: wait.label,
    count: seconds.filter((taken) => WAITS.find(({ below }) => taken < below) === wait).length,
  }));
}

function ruleRows(counts: Report["decisions"]["denied"], href: (rule: string) => string): BarRow[] {
  return counts.map(({ rule, count }) =>
    rule ? { label: rule, count, href: href(rule) } : { label: "No rule: a default or a limit", count },
  );
}

function Figures({ decisions, approvals: { pending, secondsToDecide } }: Report): ReactNode {
  const total = (effect: "allow" | "hold" | "deny"): number =>
    decisions.points.reduce((sum, point) => sum + point[effect], 0);
  const all = total("allow") + total("hold") + total("deny");
  const median = secondsToDecide[Math.floor(secondsToDecide.length / 2)];
  return (
    <div className="grid grid-cols-2 gap-4 lg:grid-cols-4">
      <Stat
        label="Decisions"
        value={formatCount(all)}
        hint={`${formatCount(total("hold"))} held for a person`}
      />
      <Stat
        label="Denied"
        value={formatCount(total("deny"))}
        hint={<TextLink href={auditHref({ effect: "deny" })}>See the denials</TextLink>}
      />
      <Stat
        label="Waiting now"
        value={formatCount(pending)}
        hint={<TextLink href="/console/approvals">Open the inbox</TextLink>}
      />
      <Stat
        label="Time to decide"
        value={median === undefined ? "–" : formatDuration(Math.ceil(median))}
        hint={
          median === undefined ? "No decisions yet" : `Median of ${plural(secondsToDecide.length, "request")}`
        }
      />
    </div>
  );
}

function Charts({ decisions: { points, step, denied, observed }, approvals }: Report): ReactNode {
  return (
    <>
      <Card title="Decisions" description={step === "day" ? "By UTC day" : "By hour"}>
        {points.some(({ allow, hold, deny }) => allow + hold + deny > 0) ? (
          <TimeChart label="Decisions over time" points={points} series={SERIES} step={step} />
        ) : (
          <p className="py-8 text-center text-muted">No agent made a call in this period.</p>
        )}
      </Card>
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
        <Card title="Top denials" description="The rules that stopped the most calls.">
          <BarList
            rows={ruleRows(denied, (rule) => auditHref({ effect: "deny", rule }))}
            tone="danger"
            empty="Nothing was denied."
          />
        </Card>
        <Card title="Would have been stopped" description="What sets in observe mode would deny or hold.">
          <BarList rows={ruleRows(observed, ruleHref)} tone="warning" empty="No observed rule has fired." />
        </Card>
        <Card title="Time to decide" description="From a request to a person's answer.">
          <BarList
            rows={waitRows(approvals.secondsToDecide)}
            tone="accent"
            empty="Nobody has decided a request."
          />
        </Card>
        <ServerHealth />
      </div>
    </>
  );
}

export function Overview(): ReactNode {
  const [period, setPeriod] = useQueryState(
    "period",
    parseAsStringLiteral(PERIODS.map(({ value }) => value)).withDefault("day"),
  );
  const report = useQuery(
    api.overview.get.queryOptions({
      input: { period },
      placeholderData: keepPreviousData,
      refetchInterval: REFRESH_MS,
    }),
  );
  return (
    <Page
      title="Overview"
      actions={<Segmented label="Period" options={PERIODS} value={period} onChange={setPeriod} />}
    >
      <FirstRunChecklist />
      <QueryState query={report}>
        {(loaded) => (
          <>
            <Figures {...loaded} />
            <Charts {...loaded} />
          </>
        )}
      </QueryState>
    </Page>
  );
}
