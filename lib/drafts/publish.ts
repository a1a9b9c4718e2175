import { Refusal } from "@/lib/base/errors";
import type { Note } from "@/lib/chain/log";
import { type Actor, changeConfig } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Tx } from "@/lib/store/types";
import { obstacleFor, type Publisher } from "./authority";
import { keyOf } from "./keys";
import { type Change, type Proposal, propose, proposeValid } from "./proposal";
import { readPublished } from "./published";
import { contentOf, findDraft, findRevision, listRevisions, refuseUnlessOpen } from "./read";
import { reviewProposal } from "./review";
import { claimDraft, createDraft, discardDraft, type Saved, type Submission } from "./save";
import type { Risk } from "./schemas";

export interface Publication {
  /** The version that is live afterwards. */
  version: number;
  /** The Apps that were created or changed. */
  apps: string[];
}

interface Commit {
  actor: Actor;
  proposal: Proposal;
  risks: readonly Risk[];
  /** Finds or makes the draft, inside the transaction. */
  draft(tx: Tx): Promise<Saved>;
}

class Overtaken extends Error {}

async function writeChange(
  tx: Tx,
  note: Note,
  { kind, name, before, after }: Change,
  { actor, draftId, version }: { actor: Actor; draftId: string; version: number },
): Promise<void> {
  const at = new Date();
  const where = { kind_name: { kind, name } };
  if (after) {
    const data = {
      source: after.source,
      value: JSON.stringify(after.value),
      version,
      updatedBy: actor.user,
      updatedAt: at,
    };
    await tx.document.upsert({
      where,
      create: { kind, name, ...data },
      update: data,
      select: { kind: true },
    });
  } else await tx.document.deleteMany({ where: { kind, name } });
  await tx.documentChange.createMany({
    data: { kind, name, version, before: before?.source, after: after?.source, draftId, by: actor.user, at },
  });
  note({
    ...actor,
    kind: after ? "document.published" : "document.removed",
    target: keyOf({ kind, name }),
    details: { version, draft: draftId },
  });
}

/** Makes a proposal live, whole. Gives no version if another publication came after its review. */
export async function commit(
  core: Core,
  { actor, proposal, risks, draft }: Commit,
): Promise<number | undefined> {
  try {
    return await changeConfig(core, async (tx, note, version) => {
      if (version !== proposal.published.config.version + 1) throw new Overtaken();
      const { id, revision } = await draft(tx);
      await claimDraft(
        tx,
        { id, revision },
        { state: "published", closedBy: actor.user, version, risks: JSON.stringify(risks) },
      );
      for (const change of proposal.changes)
        await writeChange(tx, note, change, { actor, draftId: id, version });
      const accepted = risks.map(({ document, message }) => `${document}: ${message}`);
      note({ ...actor, kind: "draft.published", target: id, details: { version, revision, accepted } });
      return version;
    });
  } catch (error) {
    if (error instanceof Overtaken) return undefined;
    throw error;
  }
}

/** Publishes exactly that revision, if the publisher accepted every risk that it has against what is live now. */
export async function publishDraft(
  core: Core,
  publisher: Publisher,
  saved: Saved,
  accepted: readonly string[],
): Promise<Publication> {
  const published = await readPublished(core);
  const draft = await findDraft(core.db, saved.id);
  if (draft.version !== null && draft.revision === saved.revision)
    return { version: draft.version, apps: [] };
  refuseUnlessOpen(draft, saved.revision);

  const content = contentOf(await findRevision(core.db, saved));
  const proposal = await propose(published, content);
  const review = reviewProposal(proposal, content.bases);
  if (review.fault) throw new Refusal("CONFLICT", review.fault);
  const obstacle = await obstacleFor(core, publisher, await listRevisions(core.db, saved.id), review);
  if (obstacle) throw new Refusal("FORBIDDEN", obstacle);
  const acceptedIds = new Set(accepted);
  const open = review.risks.find(({ id }) => !acceptedIds.has(id));
  if (open) {
    throw new Refusal(
      "CONFLICT",
      `A risk was not accepted. ${open.document}: ${open.message} Review the draft, and accept each risk.`,
    );
  }

  const { actor } = publisher;
  if (proposal.changes.length === 0) {
    // Another draft has made the same change since.
    await discardDraft(core, actor, saved.id);
    return { version: published.config.version, apps: [] };
  }
  const version = await commit(core, { actor, proposal, risks: review.risks, draft: async () => saved });
  if (version === undefined) return publishDraft(core, publisher, saved, accepted);
  core.bus.publish("draft", saved.id);
  const apps = proposal.changes.filter(({ kind, after }) => kind === "App" && after).map(({ name }) => name);
  return { version, apps };
}

/** Drafts and publishes in one step, with every risk accepted. What is live already is left alone. */
export async function applyContent(
  core: Core,
  publisher: Publisher,
  submission: Submission,
): Promise<Publication> {
  const published = await readPublished(core);
  const proposal = await proposeValid(published, submission);
  if (proposal.changes.length === 0) return { version: published.config.version, apps: [] };
  const saved = await createDraft(core, publisher, submission);
  return publishDraft(
    core,
    publisher,
    saved,
    reviewProposal(proposal, {}).risks.map(({ id }) => id),
  );
}
