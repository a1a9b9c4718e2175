import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { documentHistory, historyEntrySchema, historyQuery } from "@/lib/drafts/history";
import { briefOf, outlineSchema } from "@/lib/drafts/outline";
import { applyContent } from "@/lib/drafts/publish";
import { exportDocuments, getDocument, type LiveDocument, listDocuments } from "@/lib/drafts/published";
import { documentId } from "@/lib/drafts/schemas";
import { EFFECTS } from "@/lib/protocol/audit-entry";
import { acts, reads } from "../operation";
import { announce, publicationSchema, submissionSchema } from "./drafts";

const summary = documentId.extend({
  description: z.string().optional(),
  version: z.int(),
  updatedBy: z.string(),
  updatedAt: z.date(),
});
const filter = documentId.partial().prefault({});

const described = (document: LiveDocument): LiveDocument & { description?: string } => ({
  ...document,
  description: document.value.metadata.description,
});

export const documents = {
  list: reads("viewer")
    .route({ method: "GET", path: "/documents", summary: "List the live documents" })
    .input(filter)
    .output(z.array(summary))
    .handler(async ({ context, input }) => (await listDocuments(context.core, input)).map(described)),

  policySets: reads("viewer")
    .route({
      method: "GET",
      path: "/policy/sets",
      summary: "The live PolicySets, each with a count of its rules",
    })
    .output(z.array(summary.extend({ ...outlineSchema.shape, rules: z.record(z.enum(EFFECTS), z.int()) })))
    .handler(async ({ context }) => {
      const live = await listDocuments(context.core);
      return live.flatMap((document) =>
        document.value.kind === "PolicySet" ? { ...described(document), ...briefOf(document.value) } : [],
      );
    }),

  get: reads("viewer")
    .route({ method: "GET", path: "/documents/{kind}/{name}", summary: "A live document, as it was written" })
    .input(documentId)
    .output(summary.extend({ source: z.string() }))
    .handler(async ({ context, input }) => described(await getDocument(context.core, input))),

  history: reads("viewer")
    .route({ method: "GET", path: "/documents/{kind}/{name}/history", summary: "Each version of a document" })
    .input(historyQuery)
    .output(pageOf(historyEntrySchema))
    .handler(({ context, input }) => documentHistory(context.core, input)),

  export: reads("viewer")
    .route({ method: "GET", path: "/documents/export", summary: "The live documents, as one YAML file" })
    .input(filter)
    .output(z.object({ text: z.string() }))
    .handler(async ({ context, input }) => ({ text: await exportDocuments(context.core, input) })),

  apply: acts("editor")
    .route({
      method: "POST",
      path: "/documents/apply",
      summary: "Draft and publish in one step, accepting every risk",
    })
    .input(submissionSchema)
    .output(publicationSchema)
    .handler(async ({ context: { core, gateway, caller }, input }) =>
      announce(gateway, await applyContent(core, caller, input)),
    ),
};
