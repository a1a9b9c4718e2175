import { z } from "zod";
import { documentJsonSchema } from "@/lib/documents/kinds";
import { idOf, keyOf } from "@/lib/drafts/keys";
import { outlineOf, outlineSchema } from "@/lib/drafts/outline";
import { parseText } from "@/lib/drafts/parse-text";
import { replayContent } from "@/lib/drafts/replay";
import { contentSchema } from "@/lib/drafts/schemas";
import { simulate, simulatedSchema, simulationSchema } from "@/lib/drafts/simulate";
import { suggestionInput, suggestionSchema, suggestRule } from "@/lib/drafts/suggest";
import { reportSchema } from "@/lib/replay/report";
import { reads } from "../operation";

export const policy = {
  schema: reads("viewer")
    .route({ method: "GET", path: "/policy/schema", summary: "The JSON Schema of every kind of document" })
    .output(z.record(z.string(), z.unknown()))
    .handler(() => documentJsonSchema()),

  outline: reads("viewer")
    .route({
      method: "POST",
      path: "/policy/outline",
      summary: "Name a text's documents, and say its rules in words",
    })
    .input(contentSchema.pick({ text: true }))
    .output(z.object({ documents: z.array(z.string()), sets: z.array(outlineSchema) }))
    .handler(async ({ input }) => {
      const documents = (await parseText(input.text)).documents.map(({ value }) => value);
      return {
        documents: documents.map((document) => keyOf(idOf(document))),
        sets: documents.flatMap((document) => (document.kind === "PolicySet" ? outlineOf(document) : [])),
      };
    }),

  simulate: reads("viewer")
    .route({ method: "POST", path: "/policy/simulate", summary: "Decide one call, live and under a draft" })
    .input(simulationSchema)
    .output(simulatedSchema)
    .handler(({ context, input }) => simulate(context.core, input)),

  suggest: reads("viewer")
    .route({
      method: "GET",
      path: "/policy/suggestion",
      summary: "A narrow rule for a recorded call, not yet saved",
    })
    .input(suggestionInput)
    .output(suggestionSchema)
    .handler(({ context, input }) => suggestRule(context.core, input)),

  replay: reads("viewer")
    .route({ method: "POST", path: "/policy/replay", summary: "Run a draft over the recorded decisions" })
    .input(contentSchema.extend({ days: z.number().positive().max(366).default(7) }))
    .output(reportSchema)
    .handler(({ context, input, signal }) => replayContent(context.core, input, input.days, signal)),
};
