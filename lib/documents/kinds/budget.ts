import { z } from "zod";
import { envelope } from "./envelope";

const spec = z.strictObject({
  scope: z.enum(["run", "agent", "workspace"]),
  on_exceed: z.enum(["block", "approval"]).default("block"),
});

export const budgetSchema = envelope("Budget", spec);
export type Budget = z.output<typeof budgetSchema>;
