import { Readable } from "node:stream";
import { eventIterator } from "@orpc/server";
import { z } from "zod";
import { signedCheckpointSchema } from "@/lib/audit/checkpoint";
import { takeCheckpoint } from "@/lib/audit/checkpoints";
import { eraseDetails } from "@/lib/audit/erase";
import { exportAudit } from "@/lib/audit/export";
import { verdictSchema } from "@/lib/audit/verifier";
import { verifyAudit } from "@/lib/audit/verify";
import { acts, reads } from "../operation";

export const chain = {
  checkpoint: reads("viewer")
    .route({
      method: "GET",
      path: "/audit-chain/checkpoint",
      summary: "A signed statement of where the audit stands",
    })
    .output(signedCheckpointSchema)
    .handler(async ({ context }) => (await takeCheckpoint(context.core)).proof),

  export: reads("viewer")
    .route({
      method: "GET",
      path: "/audit-chain/export",
      summary: "The whole audit as verifiable JSON lines",
      outputStructure: "detailed",
    })
    .output(z.object({ headers: z.record(z.string(), z.string()), body: z.unknown() }))
    // Not an event stream, which Node 20 encodes one character at a time.
    .handler(({ context }) => ({
      headers: { "content-type": "application/jsonl" },
      body: Readable.toWeb(Readable.from(exportAudit(context.core), { objectMode: false })),
    })),

  verify: reads("viewer")
    .route({
      method: "POST",
      path: "/audit-chain/verify",
      summary: "Verify the audit: counts, then the verdict",
    })
    .input(z.object({ checkpoint: signedCheckpointSchema.optional() }))
    .output(eventIterator(z.union([z.int(), verdictSchema])))
    .handler(({ context, input }) => verifyAudit(context.core, input.checkpoint)),

  erase: acts("admin")
    .route({ method: "POST", path: "/audit-chain/erase", summary: "Erase one record's details" })
    .input(z.object({ id: z.string(), reason: z.string().min(1).max(500) }))
    .handler(({ context: { core, caller }, input }) =>
      eraseDetails(core, caller.actor, input.id, input.reason),
    ),
};
