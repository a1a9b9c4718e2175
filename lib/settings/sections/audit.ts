import { z } from "zod";

export const auditSettings = z.strictObject({
  retentionDays: z
    .number()
    .positive()
    .optional()
    .describe("Prunes records older than this. By default all are kept."),
  sink: z
    .strictObject({
      url: z
        .url({ protocol: /^https?$/ })
        .describe("Every record is posted here at least once, as for a SIEM."),
      secret: z.string().min(16).describe("Signs each post, as for notification webhooks."),
    })
    .optional(),
});
