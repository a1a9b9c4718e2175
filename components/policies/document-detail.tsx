"use client";

import { useQuery } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { ChangeCard } from "@/components/drafts/changes";
import {
  draftHref,
  editDocumentHref,
  removeDocumentHref,
  restoreDocumentHref,
} from "@/components/drafts/links";
import { CodeEditor } from "@/components/editor/code-editor";
import { KINDS } from "@/components/editor/templates";
import { Badge } from "@/components/ui/badge";
import { ButtonLink, TextLink } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { hasCode } from "@/lib/base/errors";
import type { DocumentId } from "@/lib/drafts/keys";
import { RuleList } from "./rule-list";

function Rules({ text }: { text: string }): ReactNode {
  const outline = useQuery(api.policy.outline.queryOptions({ input: { text } }));
  return (
    <QueryState query={outline}>
      {({ sets }) => sets.map((set) => <RuleList key={set.name} set={set} />)}
    </QueryState>
  );
}

function History({ id, liveVersion }: { id: DocumentId; liveVersion?: number }): ReactNode {
  const mayDraft = useHasRole("editor");
  const paging = usePaging();
  const history = useQuery(api.documents.history.queryOptions({ input: { ...id, cursor: paging.cursor } }));
  return (
    <>
      <QueryState
        query={history}
        empty={<EmptyState title="It was never published">Check the name in the address.</EmptyState>}
      >
        {({ items }) =>
          items.map((entry) => (
            <ChangeCard
              key={entry.version}
              change={entry}
              title={<TextLink href={draftHref(entry.draftId)}>Version {entry.version}</TextLink>}
              description={
                <>
                  Published by {entry.by} <RelativeTime at={entry.at} />
                </>
              }
              actions={
                mayDraft &&
                entry.after !== null &&
                entry.version !== liveVersion && (
                  <ButtonLink size="sm" href={restoreDocumentHref(id.kind, id.name, entry.version)}>
                    Restore
                  </ButtonLink>
                )
              }
            />
          ))
        }
      </QueryState>
      <Pager paging={paging} next={history.data?.nextCursor} />
    </>
  );
}

/** A live document of any kind, and how it came to be. One that was removed still has its history. */
export function DocumentDetail({ name }: { name: string }): ReactNode {
  const [kind] = useQueryState("kind", parseAsStringLiteral(KINDS).withDefault("PolicySet"));
  const id = { kind, name };
  const mayDraft = useHasRole("editor");
  const query = useQuery(api.documents.get.queryOptions({ input: id }));
  const isGone = hasCode(query.error, "NOT_FOUND");
  const live = isGone ? undefined : query.data;

  return (
    <Page
      title={name}
      description={live?.description && <VisibleText>{live.description}</VisibleText>}
      status={
        isGone ? (
          <Badge>Not live</Badge>
        ) : (
          live && (
            <Badge tone="success" dot>
              {kind}, version {live.version}
            </Badge>
          )
        )
      }
      back={
        kind === "PolicySet"
          ? { href: "/console/policies", label: "Policies" }
          : { href: "/console/drafts?tab=documents", label: "Documents" }
      }
      actions={
        mayDraft &&
        live && (
          <>
            <ButtonLink icon={Trash2} href={removeDocumentHref(kind, name)}>
              Remove
            </ButtonLink>
            <ButtonLink variant="primary" icon={Pencil} href={editDocumentHref(kind, name)}>
              Edit
            </ButtonLink>
          </>
        )
      }
    >
      {isGone ? (
        <History id={id} />
      ) : (
        <QueryState query={query}>
          {({ source, version }) => (
            <Tabs
              label={name}
              tabs={[
                ...(kind === "PolicySet"
                  ? [{ value: "rules", label: "Rules", content: <Rules text={source} /> }]
                  : []),
                {
                  value: "yaml",
                  label: "YAML",
                  content: (
                    <div className="overflow-hidden rounded-lg border has-[.cm-focused]:border-accent">
                      <CodeEditor label={`${name}, as YAML`} text={source} />
                    </div>
                  ),
                },
                { value: "history", label: "History", content: <History id={id} liveVersion={version} /> },
              ]}
            />
          )}
        </QueryState>
      )}
    </Page>
  );
}
