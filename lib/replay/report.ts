import { z } from "zod";
import { EFFECTS } from "@/lib/protocol/audit-entry";

const exampleSchema = z.object({
  /** The latest audit record of this call. */
  record: z.string(),
  at: z.number(),
  user: z.string(),
  tool: z.string().optional(),
  /** The command, paths, URL or tool, as far as the audit kept it. */
  call: z.string(),
  was: z.enum(EFFECTS),
  /** The rule that makes the difference. Absent where an access row or a default does. */
  rule: z.string().optional(),
  count: z.int(),
});
export type Example = z.output<typeof exampleSchema>;

const tallied = z.array(z.object({ name: z.string(), count: z.int() }));

const shiftSchema = z.object({
  records: z.int(),
  userCount: z.int(),
  /** These three hold the most frequent, in order. */
  users: tallied,
  rules: tallied,
  examples: z.array(exampleSchema),
});
export type Shift = z.output<typeof shiftSchema>;

export const reportSchema = z.object({
  records: z.int(),
  distinct: z.int(),
  unchanged: z.int(),
  /** The draft touches these, and a rule reads arguments that the audit did not keep. */
  unjudged: z.int(),
  /** Records whose details were erased, or hold no call. */
  unreadable: z.int(),
  /** The calls that would end differently, by how they would end. */
  newly: z.record(z.enum(EFFECTS), shiftSchema),
});
export type Report = z.output<typeof reportSchema>;
