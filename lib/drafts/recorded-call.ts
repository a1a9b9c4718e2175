import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { type Call, parseCall } from "@/lib/replay/call";

export const callSourceSchema = z.object({
  approval: z.uuid().optional().describe("The reference of an approval request."),
  record: z
    .string()
    .regex(/^[\w-]+$/)
    .optional()
    .describe("The id of a decision's audit record."),
});

/** The call as the audit kept it. A request forgets its call when it ends, but its first record has its id. */
export async function recordedCall(core: Core, source: z.output<typeof callSourceSchema>): Promise<Call> {
  const id = source.approval ?? source.record;
  if (!id) throw new Refusal("BAD_REQUEST", "Name the call, by its approval or by its record.");
  const record = await core.db.auditRecord.findUnique({ where: { id } });
  const call = record?.details && parseCall(record.details, record.source);
  if (call) return call;
  throw new Refusal(
    "NOT_FOUND",
    "The audit holds no tool call under this id, or its details were erased. Write the rule in a policy.",
  );
}
