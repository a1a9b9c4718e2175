import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { type Page, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import type { Writer } from "./authority";
import { joinSources, keyOf } from "./keys";
import { changeView } from "./proposal";
import { readPublished } from "./published";
import { findDraft, publishedChanges } from "./read";
import { createDraft, type Saved } from "./save";
import { changeSchema, documentId } from "./schemas";

export const historyEntrySchema = changeSchema.extend({
  version: z.int(),
  draftId: z.string(),
  by: z.string(),
  at: z.date(),
});

/** Each entry holds two whole documents, so a page is short. */
export const historyQuery = documentId.extend({
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "expected a version")
    .optional()
    .describe("The version to start at."),
  limit: z.int().min(1).max(50).default(20),
});

/** What was done to one document, newest first. */
export async function documentHistory(
  core: Core,
  { kind, name, cursor, limit }: z.output<typeof historyQuery>,
): Promise<Page<z.output<typeof historyEntrySchema>>> {
  const rows = await core.db.documentChange.findMany({
    where: { kind, name, ...(cursor && { version: { lte: Number(cursor) } }) },
    orderBy: { version: "desc" },
    take: limit + 1,
  });
  const entries = rows.map((row) => ({ ...row, ...changeView({ kind, name }, row.before, row.after) }));
  return toPage(entries, limit, ({ version }) => String(version - 1));
}

/** Opens a draft that undoes a publication. A document that has changed again since shows as a conflict. */
export async function draftRevert(core: Core, writer: Writer, id: string): Promise<Saved> {
  const { version, title } = await findDraft(core.db, id);
  if (version === null) {
    throw new Refusal(
      "CONFLICT",
      "The draft was never published, so there is nothing to revert. Discard it instead.",
    );
  }
  const changes = await publishedChanges(core.db, id);
  const { documents } = await readPublished(core);
  const bases = changes.map((change) => {
    const live = documents.get(keyOf(change));
    // Later changes that were themselves undone are no conflict.
    if (live?.source === change.after) return [keyOf(change), live.version];
    return [keyOf(change), change.after === null ? 0 : version];
  });
  return createDraft(core, writer, {
    text: joinSources(changes.flatMap(({ before }) => before ?? [])),
    removals: changes.filter(({ before }) => before === null).map(keyOf),
    bases: Object.fromEntries(bases),
    note: `Revert version ${version}: ${title}`,
  });
}
