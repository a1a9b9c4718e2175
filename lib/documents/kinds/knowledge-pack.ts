import { z } from "zod";
import { envelope } from "./envelope";

const spec = z.strictObject({
  roles: z.array(z.string().min(1)).min(1).describe("Sessions holding any of these roles read the pack."),
  content: z.string().min(1),
});

export const knowledgePackSchema = envelope("KnowledgePack", spec);
