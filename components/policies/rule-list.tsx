"use client";

import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { formatCount } from "@/components/ui/format";
import { VisibleText } from "@/components/ui/visible-text";
import type { Outline } from "@/lib/drafts/outline";
import { EffectBadge } from "./effect-badge";

const FIRST_RULES = 100;
const ROW = "flex w-full flex-col gap-1 px-4 py-2.5 text-left wrap-anywhere";

/** What a pattern says is set apart from the sentence around it. */
function Words({ children }: { children: string }): ReactNode {
  return children.split(/“(.*?)”/s).map((part, position) =>
    position % 2 === 0 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its position
      <VisibleText key={position}>{part}</VisibleText>
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: as above
      <Code key={position} className="rounded bg-subtle px-1 py-px">
        {part}
      </Code>
    ),
  );
}

/** A set's rules in plain words. */
export function RuleList({ set, onPick }: { set: Outline; onPick?(id: string): void }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const rules = showsAll ? set.rules : set.rules.slice(0, FIRST_RULES);
  return (
    <Card
      flush
      title={set.name}
      description={
        <VisibleText>{`Applies to ${set.audience}.${set.records ? " Records their conversations." : ""}`}</VisibleText>
      }
      actions={set.observes && <Badge tone="accent">Only observes</Badge>}
    >
      <ul aria-label={`Rules of ${set.name}`} className="divide-y">
        {rules.map(({ id, effect, words }) => {
          const body = (
            <>
              <span className="flex items-center gap-2 font-medium">
                <EffectBadge effect={effect}>{effect}</EffectBadge>
                <span>
                  <VisibleText>{id}</VisibleText>
                </span>
              </span>
              <span className="leading-[1.375rem]">
                <Words>{words}</Words>
              </span>
            </>
          );
          return (
            <li key={id}>
              {onPick ? (
                <button
                  type="button"
                  className={`${ROW} -outline-offset-2 hover:bg-canvas`}
                  onClick={() => onPick(id)}
                >
                  {body}
                </button>
              ) : (
                <div className={ROW}>{body}</div>
              )}
            </li>
          );
        })}
      </ul>
      {rules.length < set.rules.length && (
        <Button variant="ghost" className="w-full rounded-none border-t" onClick={() => setShowsAll(true)}>
          Show all {formatCount(set.rules.length)} rules
        </Button>
      )}
    </Card>
  );
}
