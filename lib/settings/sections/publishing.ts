import { z } from "zod";
import { LOCAL_DEFAULTS } from "@/lib/policy/types";

export const policySettings = z.strictObject({
  localDefault: z
    .enum(LOCAL_DEFAULTS)
    .default("allow")
    .describe("What a local tool gets when no rule decides."),
  starter: z.boolean().default(true).describe("Publishes `standalone-starter` on the first start."),
});

export const adminSettings = z.strictObject({
  secondPerson: z
    .boolean()
    .default(false)
    .describe(
      "Keeps the authors of a draft with risks, and an authoring agent's sponsor, from publishing it.",
    ),
  draftIdleDays: z
    .number()
    .positive()
    .max(36_500)
    .default(90)
    .describe("An open draft that nobody has saved for this long is discarded. It stays readable."),
});
