"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Bot, Pencil, Rocket, Trash2 } from "lucide-react";
import { parseAsInteger, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Button, ButtonLink, TextLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { ConfirmDialog } from "@/components/ui/dialog";
import { Page, Split } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import { Timeline, TimelineItem } from "@/components/ui/timeline";
import { VisibleText } from "@/components/ui/visible-text";
import type { DocumentKind } from "@/lib/documents/kinds";
import type { Draft } from "@/lib/drafts/schemas";
import { Changes } from "./changes";
import { Conflicts } from "./conflicts";
import { StateBadge } from "./draft-list";
import { draftHref, editDraftHref } from "./links";
import { Opening } from "./opening";
import { PublishCard } from "./publish-card";
import { Replay } from "./replay";
import { RevertButton } from "./revert-button";
import { RiskList } from "./risks";
import { TestResults } from "./test-results";

const DECIDING_KINDS: readonly DocumentKind[] = ["PolicySet", "Role", "App"];

function Actions({ draft: { id, state } }: { draft: Draft }): ReactNode {
  const discard = useMutation(api.drafts.discard.mutationOptions());
  if (state === "published") return <RevertButton id={id} />;
  return (
    <>
      {state === "open" && (
        <ConfirmDialog
          title="Discard this draft?"
          description="Nothing live changes. It stays readable under Discarded."
          confirmLabel="Discard"
          trigger={<Button icon={Trash2}>Discard</Button>}
          onConfirm={() => discard.mutateAsync({ id })}
        />
      )}
      <ButtonLink icon={Pencil} href={editDraftHref(id)}>
        {state === "open" ? "Edit" : "Start again from it"}
      </ButtonLink>
    </>
  );
}

function Activity({ draft }: { draft: Draft }): ReactNode {
  const { id, state, closedBy, updatedAt, revisions } = draft;
  return (
    <Card title="Activity">
      <Timeline label="Activity">
        {state !== "open" && (
          <TimelineItem
            icon={state === "published" ? Rocket : Trash2}
            tone={state === "published" ? "success" : "neutral"}
            title={`${closedBy} ${state} it`}
            aside={<RelativeTime at={updatedAt} />}
          />
        )}
        {revisions.map(({ number, author, sponsor, source, note, createdAt }) => (
          <TimelineItem
            key={number}
            icon={source === "gateway" ? Bot : Pencil}
            title={
              <>
                {author} saved{" "}
                <TextLink href={`${draftHref(id)}?revision=${number}`}>revision {number}</TextLink>
              </>
            }
            aside={<RelativeTime at={createdAt} />}
          >
            <p className="text-xs text-muted">
              {source === "gateway" ? "From an agent's session" : `Through ${source}`}
              {sponsor && `, sponsored by ${sponsor}`}
            </p>
            {note && (
              <p className="border-l-2 pl-2.5 whitespace-pre-wrap">
                <VisibleText>{note}</VisibleText>
              </p>
            )}
          </TimelineItem>
        ))}
      </Timeline>
    </Card>
  );
}

function Review({ draft, shown }: { draft: Draft; shown: number }): ReactNode {
  const { id, title, state, revision, content, review } = draft;
  const mayDraft = useHasRole("editor");
  const isPending = state === "open" && shown === revision;
  const aside = (
    <>
      {isPending ? <PublishCard draft={draft} /> : <Activity draft={draft} />}
      {!isPending && review.risks.length > 0 && (
        <Card title={state === "published" && shown === revision ? "Accepted risks" : "Risks"}>
          <RiskList risks={review.risks} />
        </Card>
      )}
      {review.tests.length > 0 && <TestResults tests={review.tests} />}
      {isPending && <Activity draft={draft} />}
    </>
  );
  return (
    <Page
      title={<VisibleText>{title}</VisibleText>}
      status={<StateBadge draft={draft} />}
      back={{ href: `/console/drafts${state === "open" ? "" : `?tab=${state}`}`, label: "Drafts" }}
      actions={mayDraft && <Actions draft={draft} />}
    >
      {shown !== revision && (
        <Callout
          action={
            <ButtonLink size="sm" href={draftHref(id)}>
              Show the latest
            </ButtonLink>
          }
        >
          This is revision {shown} of {revision}, compared with what is live now.
        </Callout>
      )}
      <Split aside={aside}>
        {isPending && review.conflicts.length > 0 && <Conflicts draft={draft} />}
        {[...review.problems.map(({ line, message }) => `Line ${line}: ${message}`), ...review.warnings].map(
          (warning) => (
            <Callout key={warning} tone="warning">
              <VisibleText>{warning}</VisibleText>
            </Callout>
          ),
        )}
        {review.changes.length === 0 && <Callout>All of this is live already.</Callout>}
        <Changes changes={review.changes} />
        {isPending && review.changes.some(({ kind }) => DECIDING_KINDS.includes(kind)) && (
          <Replay key={revision} content={content} />
        )}
      </Split>
    </Page>
  );
}

export function DraftDetail({ id }: { id: string }): ReactNode {
  const [revision] = useQueryState("revision", parseAsInteger);
  const query = useQuery(
    api.drafts.get.queryOptions({ input: { id, revision: revision ?? undefined }, gcTime: 0 }),
  );
  return (
    <Opening query={query}>{(draft) => <Review draft={draft} shown={revision ?? draft.revision} />}</Opening>
  );
}
