import { applyPatch, structuredPatch } from "diff";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Writer } from "./authority";
import { idOf, joinSources, keyOf } from "./keys";
import { parseText } from "./parse-text";
import { type Change, proposeValid } from "./proposal";
import { readPublished } from "./published";
import { contentOf, findRevision } from "./read";
import { conflictsOf } from "./review";
import { reviseDraft, type Saved } from "./save";

export const RESOLUTIONS = ["merge", "overwrite"] as const;

const DIFF_TIMEOUT_MS = 500;

/** The draft's edits on top of the live text, if no line near them was touched there. */
function merged(base: string | null | undefined, { before, after }: Change): string | false {
  if (!base || !before || !after) return false;
  const edits = structuredPatch("", "", base, after.source, undefined, undefined, {
    context: 3,
    timeout: DIFF_TIMEOUT_MS,
  });
  return edits !== undefined && applyPatch(before.source, edits);
}

/** Saves a revision without conflicts. It is reviewed afresh, like any other. */
export async function rebaseDraft(
  core: Core,
  writer: Writer,
  from: Saved,
  resolution: (typeof RESOLUTIONS)[number],
): Promise<Saved> {
  const content = contentOf(await findRevision(core.db, from));
  const proposal = await proposeValid(await readPublished(core), content);
  const conflicts = conflictsOf(proposal, content.bases);
  if (conflicts.length === 0) return from;

  const bases = Object.fromEntries(conflicts.map((conflict) => [keyOf(conflict), conflict.live]));
  if (resolution === "overwrite") return reviseDraft(core, writer, from, { ...content, bases });

  const sources = new Map(
    (await parseText(content.text)).documents.map(({ value, source }) => [keyOf(idOf(value)), source]),
  );
  for (const change of proposal.changes.filter((change) => keyOf(change) in bases)) {
    const { kind, name } = change;
    const key = keyOf(change);
    const base = await core.db.documentChange.findFirst({
      where: { kind, name, version: content.bases[key] },
    });
    const source = merged(base?.after, change);
    if (source === false) {
      throw new Refusal(
        "CONFLICT",
        `The two changes to ${key} overlap, so they cannot be merged. Edit the draft to hold what you want of both, then overwrite the live version.`,
      );
    }
    sources.set(key, source);
  }
  return reviseDraft(core, writer, from, { ...content, text: joinSources([...sources.values()]), bases });
}
