import { z } from "zod";

export const modelSettings = z.strictObject({
  holdSeconds: z
    .number()
    .min(0)
    .max(86_400)
    .default(300)
    .describe("How long a model call waits for a budget approval."),
  askAgainSeconds: z
    .number()
    .min(0)
    .default(60)
    .describe("How long a denied budget request stands before a call may ask again."),
  assumedOutputTokens: z
    .int()
    .positive()
    .default(32_000)
    .describe("The output that is reserved for a model call that sets no maximum."),
  retentionDays: z
    .number()
    .positive()
    .default(90)
    .describe("How long single model calls and ended flow executions are kept. Totals stay."),
});
