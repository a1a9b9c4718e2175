import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import type { Row, Tx } from "@/lib/store/types";
import type { Publisher } from "./authority";
import { changeView } from "./proposal";
import { reviewContent } from "./review";
import {
  type ChangeView,
  type Content,
  DRAFT_STATES,
  type Draft,
  type DraftSummary,
  documentId,
  draftSummarySchema,
  type Review,
} from "./schemas";

export async function findDraft(tx: Tx, id: string): Promise<Row.Draft> {
  const draft = await tx.draft.findUnique({ where: { id } });
  if (draft) return draft;
  throw new Refusal("NOT_FOUND", `There is no draft ${id}. See them with: strazactl drafts list`);
}

export async function findRevision(
  tx: Tx,
  { id, revision }: { id: string; revision: number },
): Promise<Row.DraftRevision> {
  const row = await tx.draftRevision.findUnique({
    where: { draftId_number: { draftId: id, number: revision } },
  });
  if (row) return row;
  throw new Refusal(
    "NOT_FOUND",
    `Draft ${id} has no revision ${revision}. Open the draft to see its revisions.`,
  );
}

export function listRevisions(tx: Tx, id: string): Promise<Draft["revisions"]> {
  return tx.draftRevision.findMany({
    where: { draftId: id },
    select: { number: true, author: true, sponsor: true, source: true, note: true, createdAt: true },
    orderBy: { number: "desc" },
  });
}

export function contentOf({ text, removals, bases }: Row.DraftRevision): Content {
  return { text, removals: JSON.parse(removals), bases: JSON.parse(bases) };
}

export function refuseUnlessOpen(draft: Row.Draft, revision: number): void {
  if (draft.state !== "open") {
    throw new Refusal("CONFLICT", `The draft was ${draft.state} by ${draft.closedBy}. Start a new one.`);
  }
  if (draft.revision !== revision) {
    throw new Refusal(
      "CONFLICT",
      `The draft is at revision ${draft.revision}, not ${revision}. Read the latest revision, then try again.`,
    );
  }
}

/** What a published draft did. */
export async function publishedChanges(tx: Tx, draftId: string): Promise<ChangeView[]> {
  const rows = await tx.documentChange.findMany({
    where: { draftId },
    orderBy: [{ kind: "asc" }, { name: "asc" }],
  });
  return rows.map((row) => changeView(documentId.parse(row), row.before, row.after));
}

async function reviewAsPublished(tx: Tx, { id, risks }: Row.Draft): Promise<Review> {
  const changes = await publishedChanges(tx, id);
  return { problems: [], warnings: [], conflicts: [], tests: [], changes, risks: JSON.parse(risks ?? "[]") };
}

/** A draft, reviewed against what is live now or, once published, as it was then. */
export async function getDraft(core: Core, reader: Publisher, id: string, wanted?: number): Promise<Draft> {
  const draft = await findDraft(core.db, id);
  const revision = wanted ?? draft.revision;
  const content = contentOf(await findRevision(core.db, { id, revision }));
  const revisions = await listRevisions(core.db, id);
  const review = await (draft.state === "published" && revision === draft.revision
    ? reviewAsPublished(core.db, draft)
    : reviewContent(core, content, reader, revisions));
  return { ...draftSummarySchema.parse(draft), content, review, revisions };
}

export const draftQuery = pageInput.extend({ state: z.enum(DRAFT_STATES).default("open") });

/** Newest first, and published ones in the order of their publication. */
export async function listDrafts(
  core: Core,
  { state, cursor, limit }: z.output<typeof draftQuery>,
): Promise<Page<DraftSummary>> {
  const byVersion = state === "published";
  const earlier = cursor && (byVersion ? { version: { lt: Number(cursor) | 0 } } : { id: { lt: cursor } });
  const rows = await core.db.draft.findMany({
    where: { state, ...earlier },
    orderBy: byVersion ? { version: "desc" } : { id: "desc" },
    take: limit + 1,
  });
  return toPage(
    rows.map((row) => draftSummarySchema.parse(row)),
    limit,
    ({ id, version }) => String(version ?? id),
  );
}
