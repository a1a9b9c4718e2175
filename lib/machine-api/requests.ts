import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { readBody } from "@/lib/base/http";
import { parseJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { eventSchema } from "@/lib/policy/schemas";
import { ATTESTATIONS } from "@/lib/policy/types";
import type { Operation, RequestOf } from "@/lib/protocol/machine-api";

/** PostgreSQL stores no NUL. */
const text = (most: number): z.ZodString =>
  z
    .string()
    .max(most)
    .regex(/^[^\0]*$/);
const id = z.guid();
const count = z.int32().min(0);
const nothing = z.object({});

const REQUESTS: { [Name in Operation]: z.ZodType<RequestOf<Name>> } = {
  key: nothing,
  enroll: z.object({ token: text(200), name: text(200), platform: text(100) }),
  "check-in": z.object({
    harness: text(100).optional(),
    attestation: z.enum(ATTESTATIONS),
    workspace: text(4096).optional(),
    continues: id.optional(),
  }),
  renew: z.object({ session: id }),
  end: z.object({ session: id }),
  snapshot: nothing,
  upload: z.object({
    spool: id,
    records: z.array(z.object({ seq: count.optional(), text: z.string() })).max(500),
    through: count.optional(),
  }),
  gate: z.object({
    id,
    event: eventSchema,
    disk: z.object({
      realPaths: z.array(z.tuple([z.string(), z.string()])),
      lists: z.array(z.tuple([z.string(), z.array(z.string())])),
    }),
    maxWaitSeconds: z.number().min(0),
  }),
  watch: nothing,
  show: z.object({ ref: id, event: eventSchema.optional() }),
  "still-open": z.object({ refs: z.array(id).max(500) }),
};

export const isOperation = (name: string): name is Operation => Object.hasOwn(REQUESTS, name);

export async function readRequest<Name extends Operation>(
  name: Name,
  request: Request,
): Promise<RequestOf<Name>> {
  // An event holds a whole payload's input, and parts of it twice.
  const limit = name === "gate" || name === "show" ? 2 * LIMITS.messageBytes : LIMITS.messageBytes;
  const { data, error } = REQUESTS[name].safeParse(parseJson(await readBody(request, limit)));
  if (data) return data;
  throw new Refusal("BAD_REQUEST", `The request is malformed: ${z.prettifyError(error as z.ZodError)}`);
}
