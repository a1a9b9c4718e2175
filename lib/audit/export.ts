import type { Core } from "@/lib/core/core";
import type { SignedCheckpoint } from "./checkpoint";
import { takeCheckpoint } from "./checkpoints";
import { exportedRecord } from "./export-format";
import { readAudit } from "./read";

/** The audit up to this moment as JSON lines, a page at a time. */
export async function* exportAudit(core: Core): AsyncGenerator<string> {
  const checkpoint = await takeCheckpoint(core);
  let proof: SignedCheckpoint | undefined = checkpoint.proof;
  for await (const page of readAudit(core.db, checkpoint)) {
    yield page
      .map((record, index) => `${JSON.stringify(exportedRecord(record, index ? undefined : proof))}\n`)
      .join("");
    proof = undefined;
  }
}
