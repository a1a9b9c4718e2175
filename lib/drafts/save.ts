import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Row, Tx } from "@/lib/store/types";
import { type Author, asAuthor, type Writer } from "./authority";
import { keyOf } from "./keys";
import { type Proposal, proposeValid } from "./proposal";
import { readPublished } from "./published";
import { contentOf, findDraft, findRevision, refuseUnlessOpen } from "./read";
import type { Content } from "./schemas";

const MOST_OPEN_DRAFTS = 50;
const MOST_REVISIONS = 200;
const LONGEST_TITLE = 120;

export interface Submission extends Content {
  note?: string;
}

/** One revision of one draft. */
export interface Saved {
  id: string;
  revision: number;
}

type Stored = Pick<Row.DraftRevision, "text" | "removals" | "bases" | "note">;

function titleOf({ changes }: Proposal, note?: string): string {
  const [first, ...rest] = changes;
  if (note || !first) return (note ?? "").split("\n", 1).join().slice(0, LONGEST_TITLE).toWellFormed();
  const verb = first.before ? (first.after ? "Change" : "Remove") : "Add";
  return `${verb} ${keyOf(first)}${rest.length > 0 ? ` and ${rest.length} more` : ""}`;
}

/** A document keeps the base that it first had, so that saving again never hides a conflict. */
async function prepare(
  core: Core,
  submission: Submission,
  earlier: Content["bases"] = {},
): Promise<{ stored: Stored; title: string }> {
  const proposal = await proposeValid(await readPublished(core), submission);
  const { documents } = proposal.published;
  const known = { ...earlier, ...submission.bases };
  const missing = submission.removals.find((key) => !documents.has(key) && !known[key]);
  if (missing)
    throw new Refusal("NOT_FOUND", `${missing} is not published, so it cannot be removed. Check the name.`);
  if (proposal.keys.length === 0) {
    throw new Refusal(
      "BAD_REQUEST",
      "The draft holds no document. Each needs apiVersion, kind, metadata and spec.",
    );
  }
  if (proposal.changes.length === 0) {
    throw new Refusal("BAD_REQUEST", "The draft would change nothing, as all of it is live already.");
  }
  const bases = proposal.keys.map((key) => [key, known[key] ?? documents.get(key)?.version ?? 0]);
  return {
    title: titleOf(proposal, submission.note),
    stored: {
      text: submission.text,
      removals: JSON.stringify(submission.removals),
      bases: JSON.stringify(Object.fromEntries(bases)),
      note: submission.note?.toWellFormed() || null,
    },
  };
}

/** The rows of a new open draft. */
export async function insertDraft(
  tx: Tx,
  actor: Actor,
  author: Author,
  title: string,
  stored: Stored,
): Promise<string> {
  const [id, createdAt] = [newId(), new Date()];
  await tx.draft.create({
    data: { id, state: "open", revision: 1, title, createdBy: actor.user, createdAt, updatedAt: createdAt },
  });
  await tx.draftRevision.create({
    data: { draftId: id, number: 1, ...author, source: actor.source, ...stored, createdAt },
  });
  return id;
}

/** Submitting the same thing again, as a CI job or a retrying agent does, finds the same draft. */
export async function createDraft(core: Core, writer: Writer, submission: Submission): Promise<Saved> {
  const { stored, title } = await prepare(core, submission);
  const { actor } = writer;
  const id = await core.audit.transaction(async (tx, note) => {
    const own = { createdBy: actor.user, state: "open" };
    const same = await tx.draft.findFirst({
      where: { ...own, revision: 1, revisions: { some: { ...stored, source: actor.source } } },
    });
    if (same) return same.id;
    if ((await tx.draft.count({ where: own })) >= MOST_OPEN_DRAFTS) {
      throw new Refusal(
        "TOO_MANY_REQUESTS",
        `${actor.user} has ${MOST_OPEN_DRAFTS} open drafts, which is the limit. Revise one, or have some published or discarded.`,
      );
    }
    const id = await insertDraft(tx, actor, asAuthor(writer), title, stored);
    note({ ...actor, kind: "draft.created", target: id });
    return id;
  });
  core.bus.publish("draft", id);
  return { id, revision: 1 };
}

/** Changes an open draft, unless someone else has since the given revision. */
export async function claimDraft(tx: Tx, { id, revision }: Saved, data: Partial<Row.Draft>): Promise<void> {
  const { count } = await tx.draft.updateMany({
    where: { id, revision, state: "open" },
    data: { ...data, updatedAt: new Date() },
  });
  if (count === 0) refuseUnlessOpen(await findDraft(tx, id), revision);
}

export async function reviseDraft(
  core: Core,
  writer: Writer,
  from: Saved,
  submission: Submission,
): Promise<Saved> {
  refuseUnlessOpen(await findDraft(core.db, from.id), from.revision);
  if (from.revision >= MOST_REVISIONS) {
    throw new Refusal(
      "TOO_MANY_REQUESTS",
      `A draft has at most ${MOST_REVISIONS} revisions. Start a new one.`,
    );
  }
  const { bases } = contentOf(await findRevision(core.db, from));
  const { stored, title } = await prepare(core, submission, bases);
  const { id } = from;
  const revision = from.revision + 1;
  await core.audit.transaction(async (tx, note) => {
    const isNamed = (await tx.draftRevision.count({ where: { draftId: id, note: { not: null } } })) > 0;
    await claimDraft(tx, from, { revision, ...((stored.note || !isNamed) && { title }) });
    await tx.draftRevision.create({
      data: {
        draftId: id,
        number: revision,
        ...asAuthor(writer),
        source: writer.actor.source,
        ...stored,
        createdAt: new Date(),
      },
    });
    note({ ...writer.actor, kind: "draft.revised", target: id, details: { revision } });
  });
  core.bus.publish("draft", id);
  return { id, revision };
}

export async function discardDraft(core: Core, actor: Actor, id: string): Promise<void> {
  await core.audit.transaction(async (tx, note) => {
    await claimDraft(tx, await findDraft(tx, id), { state: "discarded", closedBy: actor.user });
    note({ ...actor, kind: "draft.discarded", target: id });
  });
  core.bus.publish("draft", id);
}
