import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { asAuthor } from "@/lib/drafts/authority";
import { draftRevert } from "@/lib/drafts/history";
import { type Publication, publishDraft } from "@/lib/drafts/publish";
import { draftQuery, findDraft, getDraft, listDrafts } from "@/lib/drafts/read";
import { RESOLUTIONS, rebaseDraft } from "@/lib/drafts/rebase";
import { reviewContent } from "@/lib/drafts/review";
import { createDraft, discardDraft, reviseDraft } from "@/lib/drafts/save";
import {
  contentSchema,
  draftSchema,
  draftSummarySchema,
  noteSchema,
  reviewSchema,
} from "@/lib/drafts/schemas";
import type { Gateway } from "@/lib/gateway/gateway";
import { acts, authorize, reads, drafts as submits } from "../operation";

const byId = z.object({ id: z.uuid("expected a draft's id, as strazactl drafts list prints it") });
const saved = byId.extend({ revision: z.int32().min(1) });

export const submissionSchema = contentSchema.extend({ note: noteSchema.optional() });
export const publicationSchema = z.object({ version: z.int(), warnings: z.array(z.string()) });

/** Only now may an App be contacted, to learn which tools are being accepted. */
export async function announce(
  gateway: Gateway,
  { version, apps }: Publication,
): Promise<z.output<typeof publicationSchema>> {
  return { version, warnings: await gateway.acceptPublished(apps) };
}

export const drafts = {
  list: reads("viewer")
    .route({ method: "GET", path: "/drafts", summary: "List drafts. The published ones are the history" })
    .input(draftQuery.prefault({}))
    .output(pageOf(draftSummarySchema))
    .handler(({ context, input }) => listDrafts(context.core, input)),

  get: reads("viewer")
    .route({ method: "GET", path: "/drafts/{id}", summary: "A draft with its changes, risks and conflicts" })
    .input(saved.partial({ revision: true }))
    .output(draftSchema)
    .handler(({ context: { core, caller }, input }) => getDraft(core, caller, input.id, input.revision)),

  check: reads("viewer")
    .route({ method: "POST", path: "/drafts/check", summary: "Review documents without saving them" })
    .input(contentSchema)
    .output(reviewSchema)
    .handler(({ context: { core, caller }, input }) =>
      reviewContent(core, input, caller, [asAuthor(caller)]),
    ),

  create: submits("editor")
    .route({ method: "POST", path: "/drafts", summary: "Submit a draft" })
    .input(submissionSchema)
    .output(saved)
    .handler(({ context: { core, caller }, input }) => createDraft(core, caller, input)),

  revise: submits("editor")
    .route({ method: "PUT", path: "/drafts/{id}", summary: "Save the revision that follows the given one" })
    .input(submissionSchema.extend(saved.shape))
    .output(saved)
    .handler(({ context: { core, caller }, input }) => reviseDraft(core, caller, input, input)),

  rebase: submits("editor")
    .route({
      method: "POST",
      path: "/drafts/{id}/rebase",
      summary: "End a draft's conflicts, as a new revision",
    })
    .input(saved.extend({ resolution: z.enum(RESOLUTIONS).default("merge") }))
    .output(saved)
    .handler(({ context: { core, caller }, input }) => rebaseDraft(core, caller, input, input.resolution)),

  discard: submits("editor")
    .route({ method: "DELETE", path: "/drafts/{id}", summary: "Discard a draft" })
    .input(byId)
    .handler(async ({ context: { core, caller }, input }) => {
      // Turning down someone else's proposal is a decision, and only people make those.
      if ((await findDraft(core.db, input.id)).createdBy !== caller.actor.user)
        authorize(caller, "editor", "act");
      await discardDraft(core, caller.actor, input.id);
    }),

  publish: acts("editor")
    .route({ method: "POST", path: "/drafts/{id}/publish", summary: "Publish one revision of a draft" })
    .input(saved.extend({ accept: z.array(z.string()).default([]).describe("The id of each risk.") }))
    .output(publicationSchema)
    .handler(async ({ context: { core, gateway, caller }, input }) =>
      announce(gateway, await publishDraft(core, caller, input, input.accept)),
    ),

  revert: submits("editor")
    .route({
      method: "POST",
      path: "/drafts/{id}/revert",
      summary: "Open a draft that undoes a published one",
    })
    .input(byId)
    .output(saved)
    .handler(({ context: { core, caller }, input }) => draftRevert(core, caller, input.id)),
};
