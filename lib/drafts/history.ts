import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Writer } from "./authority";
import { type DocumentId, joinSources, keyOf } from "./keys";
import { changeView } from "./proposal";
import { readPublished } from "./published";
import { findDraft, publishedChanges } from "./read";
import { createDraft, type Saved } from "./save";
import { changeSchema } from "./schemas";

const PAGE_SIZE = 20;

const entrySchema = changeSchema.extend({
  version: z.int(),
  draftId: z.string(),
  by: z.string(),
  at: z.date(),
});
export const historySchema = z.object({ items: z.array(entrySchema), nextCursor: z.string().optional() });

/** What was done to one document, newest first. The cursor is the version to start at. */
export async function documentHistory(
  core: Core,
  { kind, name, cursor }: DocumentId & { cursor?: string },
): Promise<z.output<typeof historySchema>> {
  const rows = await core.db.documentChange.findMany({
    where: { kind, name, ...(cursor && { version: { lte: Number(cursor) } }) },
    orderBy: { version: "desc" },
    take: PAGE_SIZE + 1,
  });
  return {
    items: rows
      .slice(0, PAGE_SIZE)
      .map((row) => ({ ...row, ...changeView({ kind, name }, row.before, row.after) })),
    nextCursor: rows[PAGE_SIZE]?.version.toString(),
  };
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
