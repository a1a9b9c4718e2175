import { z } from "zod";

export const appSettings = z.strictObject({
  catalog: z
    .strictObject({
      policyFilter: z
        .boolean()
        .default(true)
        .describe("Leaves tools that policy denies out of the tool list."),
    })
    .prefault({}),
});
