import { z } from "zod";
import { publishText } from "@/lib/drafts/publish";
import { acts, reads } from "../operation";

export const documents = {
  export: reads("viewer")
    .route({ method: "GET", path: "/documents/export", summary: "The live documents, as one YAML file" })
    .output(z.object({ text: z.string() }))
    .handler(async ({ context }) => {
      const rows = await context.core.db.document.findMany({ orderBy: [{ kind: "asc" }, { name: "asc" }] });
      return { text: rows.map((row) => row.source).join("\n---\n") };
    }),

  apply: acts("admin")
    .route({ method: "POST", path: "/documents/apply", summary: "Publish documents" })
    .input(z.object({ text: z.string() }))
    .handler(async ({ context: { core, gateway, caller }, input }) => {
      await gateway.acceptPublished(await publishText(core, caller.actor, input.text));
    }),
};
