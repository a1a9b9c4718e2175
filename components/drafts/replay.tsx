"use client";

import { useQuery } from "@tanstack/react-query";
import { RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { EFFECT_TONES, EffectBadge } from "@/components/policies/effect-badge";
import { Button, IconButton } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Code } from "@/components/ui/code";
import { Select } from "@/components/ui/field";
import { formatCount, plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import { TINT } from "@/components/ui/tone";
import type { Content } from "@/lib/drafts/schemas";
import type { Effect } from "@/lib/protocol/audit-entry";
import type { Report, Shift } from "@/lib/replay/report";
import { EFFECT_WORDS, SHIFTS } from "@/lib/replay/words";

const SPANS = [1, 7, 30, 90];

function ShiftDetails({ effect, shift }: { effect: Effect; shift: Shift }): ReactNode {
  const { users, userCount, examples } = shift;
  const others = userCount > users.length ? ` and ${formatCount(userCount - users.length)} more` : "";
  return (
    <div className="grid grid-cols-1 gap-2">
      <p className="wrap-anywhere">
        <span className="font-medium">Newly {EFFECT_WORDS[effect]}</span>{" "}
        <span className="text-muted">
          for {users.map(({ name, count }) => `${name} (${formatCount(count)})`).join(", ")}
          {others}
        </span>
      </p>
      <ul aria-label={`Newly ${EFFECT_WORDS[effect]} calls`} className="divide-y rounded-md border">
        {examples.map(({ record, call, user, was, rule, count }) => (
          <li key={record} className="flex items-start gap-3 px-3 py-2">
            <div className="min-w-0 flex-1">
              <Code>{call}</Code>
              <p className="text-xs text-muted wrap-anywhere">
                {user} · was {EFFECT_WORDS[was]} · {rule ?? "by access or the default"}
              </p>
            </div>
            <EffectBadge effect={effect}>{formatCount(count)}×</EffectBadge>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Findings({ report }: { report: Report }): ReactNode {
  const { records, distinct, unchanged, unjudged, unreadable, newly } = report;
  if (records === 0)
    return <p className="text-muted">No call was recorded in that time, so there is nothing to compare.</p>;
  return (
    <>
      <dl className="grid grid-cols-3 gap-2">
        {SHIFTS.map((effect) => (
          <div
            key={effect}
            className={cn(
              "flex flex-col justify-between rounded-md px-3 py-2 max-sm:px-2",
              TINT[newly[effect].records > 0 ? EFFECT_TONES[effect] : "neutral"],
            )}
          >
            <dt className="text-xs">Newly {EFFECT_WORDS[effect]}</dt>
            <dd className="text-xl font-semibold tabular-nums">{formatCount(newly[effect].records)}</dd>
          </div>
        ))}
      </dl>
      <p className="text-muted">
        Of {plural(records, "recorded call")} ({formatCount(distinct)} distinct), {formatCount(unchanged)}{" "}
        would end as before.
        {unreadable > 0 && ` The details of ${formatCount(unreadable)} were erased.`}
      </p>
      {unjudged > 0 && (
        <Callout tone="warning" title={`${plural(unjudged, "call")} could not be judged`}>
          A rule reads their arguments, which the audit does not keep. Try some in the simulator.
        </Callout>
      )}
      {SHIFTS.filter((effect) => newly[effect].records > 0).map((effect) => (
        <ShiftDetails key={effect} effect={effect} shift={newly[effect]} />
      ))}
    </>
  );
}

/** Runs when it is shown. After that only on request, since a replay can take seconds. */
export function Replay({ content: { text, removals } }: { content: Content }): ReactNode {
  const [input, setInput] = useState({ text, removals, days: 7 });
  const replay = useQuery(api.policy.replay.queryOptions({ input, staleTime: "static", gcTime: 0 }));
  const isOutdated = input.text !== text || input.removals.join() !== removals.join();
  const run = (days = input.days): void => setInput({ text, removals, days });

  return (
    <Card
      title="Replay"
      description="What this would have changed about recorded calls."
      actions={
        <>
          <Select
            aria-label="Time to replay"
            value={input.days}
            onChange={({ target }) => run(Number(target.value))}
          >
            {SPANS.map((days) => (
              <option key={days} value={days}>
                Last {days === 1 ? "day" : `${days} days`}
              </option>
            ))}
          </Select>
          <IconButton
            icon={RotateCw}
            label="Replay again"
            busy={replay.isFetching}
            onClick={() => (isOutdated ? run() : replay.refetch())}
          />
        </>
      }
    >
      {isOutdated && (
        <Callout
          tone="accent"
          action={
            <Button size="sm" onClick={() => run()}>
              Replay
            </Button>
          }
        >
          The text has changed since this replay.
        </Callout>
      )}
      <QueryState query={replay}>{(report) => <Findings report={report} />}</QueryState>
    </Card>
  );
}
