"use client";

import { useQuery } from "@tanstack/react-query";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Opening } from "@/components/drafts/opening";
import { EFFECT_CHOICES, EffectBadge } from "@/components/policies/effect-badge";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { Segmented } from "@/components/ui/filters";
import { SHIFTS } from "@/lib/replay/words";
import { Editor } from "./editor";

/** "Make a rule from this": the editor, opened on a rule for just that call and that user. */
export function FromCall({ source }: { source: { approval: string } | { record: string } }): ReactNode {
  const [effect, setEffect] = useQueryState("effect", parseAsStringLiteral(SHIFTS));
  const suggestion = useQuery(
    api.policy.suggest.queryOptions({
      input: { ...source, effect: effect ?? undefined },
      gcTime: 0,
      staleTime: "static",
    }),
  );
  return (
    <Opening query={suggestion}>
      {({ content, note, user, call, now, effect: chosen, caveats }) => {
        const name = JSON.stringify([source, chosen]);
        return (
          <Editor key={name} name={name} title="Make a rule" stored={{ ...content, note }}>
            <Card>
              <div className="flex flex-wrap items-center gap-x-6 gap-y-3">
                <div className="min-w-0 flex-1 basis-64">
                  <Code>{call}</Code>
                  <p className="mt-1 text-muted">
                    For {user}, this call is now <EffectBadge effect={now} />
                  </p>
                </div>
                <Segmented
                  label="What the rule does"
                  options={EFFECT_CHOICES.filter(({ value }) => value !== now)}
                  value={chosen}
                  onChange={setEffect}
                />
              </div>
            </Card>
            {caveats.map((caveat) => (
              <Callout key={caveat} tone="warning">
                {caveat}
              </Callout>
            ))}
          </Editor>
        );
      }}
    </Opening>
  );
}
