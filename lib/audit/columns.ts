import { z } from "zod";

const column = z.string().nullable();

/** The columns that say what happened, as the API and an export both give them. */
export const describingColumns = {
  kind: z.string(),
  user: column,
  session: column,
  machine: column,
  source: column,
  tool: column,
  target: column,
  effect: column,
  rule: column,
  ref: column,
};
