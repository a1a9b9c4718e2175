import { z } from "zod";

export const modelSettings = z.strictObject({
  holdSeconds: z.number().min(0).default(300).describe("How long a model call waits for a budget approval."),
});
