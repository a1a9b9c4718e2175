"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";
import { keyOf } from "@/lib/drafts/keys";
import type { Conflict, Draft } from "@/lib/drafts/schemas";
import { Diff } from "./diff";

function LiveChange({ conflict, live }: { conflict: Conflict; live: string | null }): ReactNode {
  const { kind, name, base } = conflict;
  const history = useQuery(
    api.documents.history.queryOptions({ input: { kind, name, cursor: String(base), limit: 1 } }),
  );
  return (
    <Card flush title={keyOf(conflict)} description="What was published after the draft was written.">
      <QueryState query={history}>
        {({ items }) => <Diff before={items[0]?.after ?? null} after={live} />}
      </QueryState>
    </Card>
  );
}

/** Shows how the live documents moved under a draft, and offers the two ways on. */
export function Conflicts({ draft: { id, revision, review } }: { draft: Draft }): ReactNode {
  const mayDraft = useHasRole("editor");
  const rebase = useMutation(api.drafts.rebase.mutationOptions());
  const liveOf = (conflict: Conflict): string | null =>
    review.changes.find((change) => keyOf(change) === keyOf(conflict))?.before ?? null;
  const actions = (
    <div className="flex flex-wrap gap-2">
      <ConfirmDialog
        title="Overwrite the live changes?"
        description="The draft stays as it is. Publishing it will then undo what was published in between."
        confirmLabel="Overwrite"
        trigger={<Button size="sm">Overwrite</Button>}
        onConfirm={() => rebase.mutateAsync({ id, revision, resolution: "overwrite" })}
      />
      <Button
        size="sm"
        variant="primary"
        busy={rebase.isPending}
        onClick={() => rebase.mutate({ id, revision })}
      >
        Merge both
      </Button>
    </div>
  );
  return (
    <>
      <Callout tone="warning" title="The live version has moved" action={mayDraft && actions}>
        {rebase.error?.message ?? "Publishing the draft as it is would undo these changes."}
      </Callout>
      {review.conflicts.map((conflict) => (
        <LiveChange key={keyOf(conflict)} conflict={conflict} live={liveOf(conflict)} />
      ))}
    </>
  );
}
