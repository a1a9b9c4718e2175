"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ChevronDown, FilePenLine, FileText } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { KINDS, TEMPLATES } from "@/components/editor/templates";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Page } from "@/components/ui/page";
import { Pager, usePaging } from "@/components/ui/paging";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { keyOf } from "@/lib/drafts/keys";
import type { DraftSummary } from "@/lib/drafts/schemas";
import { documentHref, draftHref, newDocumentHref } from "./links";

type State = DraftSummary["state"];

const EMPTY: Record<State, { title: string; help: string }> = {
  open: {
    title: "No draft is waiting",
    help: "Drafts come from the editor, from strazactl apply, and from agents that hold the role straza-draft-config.",
  },
  published: {
    title: "Nothing has been published",
    help: "Each publication will be listed here, and can be reverted.",
  },
  discarded: { title: "No draft was discarded", help: "Drafts that are turned down stay readable here." },
};

export function StateBadge({ draft: { state, version } }: { draft: DraftSummary }): ReactNode {
  if (state === "published")
    return (
      <Badge tone="success" dot>
        Published as version {version}
      </Badge>
    );
  return state === "open" ? (
    <Badge tone="warning" dot>
      Open
    </Badge>
  ) : (
    <Badge dot>Discarded</Badge>
  );
}

function columnsOf(state: State): Column<DraftSummary>[] {
  const closed: Column<DraftSummary> = {
    header: state === "published" ? "Published by" : "Discarded by",
    cell: (draft) => draft.closedBy,
  };
  return [
    { header: "Draft", cell: (draft) => <VisibleText>{draft.title}</VisibleText>, grow: true },
    state === "published"
      ? { header: "Version", cell: (draft) => draft.version, align: "right" }
      : { header: "Revision", cell: (draft) => draft.revision, align: "right" },
    { header: "Author", cell: (draft) => draft.createdBy },
    ...(state === "open" ? [] : [closed]),
    { header: "When", cell: (draft) => <RelativeTime at={draft.updatedAt} />, phone: "bare" },
  ];
}

function Drafts({ state }: { state: State }): ReactNode {
  const paging = usePaging(state);
  const drafts = useQuery(
    api.drafts.list.queryOptions({
      input: { state, cursor: paging.cursor },
      placeholderData: keepPreviousData,
    }),
  );
  return (
    <>
      <QueryState
        query={drafts}
        empty={
          <EmptyState icon={FilePenLine} title={EMPTY[state].title}>
            {EMPTY[state].help}
          </EmptyState>
        }
      >
        {({ items }) => (
          <DataTable
            label="Drafts"
            columns={columnsOf(state)}
            rows={items}
            rowKey={({ id }) => id}
            rowHref={({ id }) => draftHref(id)}
          />
        )}
      </QueryState>
      <Pager paging={paging} next={drafts.data?.nextCursor} />
    </>
  );
}

const DOCUMENT_COLUMNS: Column<Output<typeof client.documents.list>[number]>[] = [
  { header: "Name", cell: (document) => document.name, grow: true },
  { header: "Kind", cell: (document) => <Badge>{document.kind}</Badge>, phone: "bare" },
  { header: "Version", cell: (document) => document.version, align: "right" },
  { header: "Published by", cell: (document) => document.updatedBy, phone: "hidden" },
  { header: "When", cell: (document) => <RelativeTime at={document.updatedAt} />, phone: "bare" },
];

function Documents(): ReactNode {
  const documents = useQuery(api.documents.list.queryOptions());
  return (
    <QueryState
      query={documents}
      empty={
        <EmptyState icon={FileText} title="No document is live">
          Publish a draft to add one.
        </EmptyState>
      }
    >
      {(rows) => (
        <DataTable
          label="Live documents"
          columns={DOCUMENT_COLUMNS}
          rows={rows}
          rowKey={keyOf}
          rowHref={({ kind, name }) => documentHref(kind, name)}
        />
      )}
    </QueryState>
  );
}

export function DraftList(): ReactNode {
  const router = useRouter();
  const mayDraft = useHasRole("editor");
  return (
    <Page
      title="Drafts"
      description="Every change to a policy, role, server or other document is reviewed here, and published whole or not at all."
      actions={
        mayDraft && (
          <Menu
            trigger={
              <Button variant="primary">
                New draft
                <ChevronDown />
              </Button>
            }
          >
            {KINDS.map((kind) => (
              <MenuItem key={kind} onSelect={() => router.push(newDocumentHref(kind))}>
                New {TEMPLATES[kind].noun}
              </MenuItem>
            ))}
          </Menu>
        )
      }
    >
      <Tabs
        label="Drafts"
        tabs={[
          { value: "open", label: "Open", content: <Drafts state="open" /> },
          { value: "published", label: "History", content: <Drafts state="published" /> },
          { value: "discarded", label: "Discarded", content: <Drafts state="discarded" /> },
          { value: "documents", label: "Live documents", content: <Documents /> },
        ]}
      />
    </Page>
  );
}
