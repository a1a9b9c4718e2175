import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { keyOf } from "@/lib/drafts/keys";
import type { Analysis } from "./use-analysis";
import type { Work, Workspace } from "./use-work";

interface NoticesProps {
  workspace: Workspace;
  /** What the server has now. */
  stored: Work;
  analysis?: Analysis;
}

/** Whatever stands between the text on the screen and what its author probably means. */
export function Notices({ workspace, stored, analysis }: NoticesProps): ReactNode {
  const { work, change, startFrom, isRestored, isDirty, isVolatile } = workspace;
  const isOvertaken = (stored.revision ?? 0) > (work.revision ?? 0);
  const dropped = Object.keys(work.bases).filter(
    (key) =>
      work.bases[key] !== 0 &&
      analysis &&
      !analysis.documents.includes(key) &&
      !work.removals.includes(key) &&
      analysis.content.bases[key],
  );
  const forget = (key: string): Work["bases"] =>
    Object.fromEntries(Object.entries(work.bases).filter(([other]) => other !== key));
  const conflicts = analysis?.review.conflicts ?? [];

  return (
    <>
      {isOvertaken && (
        <Callout
          tone="warning"
          title={`Revision ${stored.revision} was saved while you were editing`}
          action={
            <div className="flex gap-2">
              <Button size="sm" onClick={() => startFrom(stored)}>
                Load it
              </Button>
              <Button size="sm" onClick={() => change({ revision: stored.revision })}>
                Keep mine
              </Button>
            </div>
          }
        />
      )}
      {isRestored && isDirty && !isOvertaken && (
        <Callout
          tone="accent"
          action={
            <Button size="sm" onClick={() => startFrom(stored)}>
              Discard it
            </Button>
          }
        >
          Your unsaved work was restored from this browser.
        </Callout>
      )}
      {isVolatile && (
        <Callout tone="warning">
          The browser has no room to keep this text. Save the draft before you leave.
        </Callout>
      )}
      {conflicts.length > 0 && (
        <Callout tone="warning" title={`The live version of ${conflicts.map(keyOf).join(", ")} has changed`}>
          You can merge the two in the review.
        </Callout>
      )}
      {dropped.map((key) => (
        <Callout
          key={key}
          action={
            <Button size="sm" onClick={() => change({ removals: [...work.removals, key] })}>
              Remove it
            </Button>
          }
        >
          {key} is no longer in the text, so it stays live as it is. If you renamed it, remove the old one.
        </Callout>
      ))}
      {work.removals.map((key) => (
        <Callout
          key={key}
          tone="warning"
          action={
            <Button
              size="sm"
              onClick={() =>
                change({ removals: work.removals.filter((other) => other !== key), bases: forget(key) })
              }
            >
              Keep it
            </Button>
          }
        >
          This draft removes {key}.
        </Callout>
      ))}
    </>
  );
}
