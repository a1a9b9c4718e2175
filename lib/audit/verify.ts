import type { Core } from "@/lib/core/core";
import { readSigningKey } from "@/lib/keys/signing-keys";
import { heldCheckpoint, type SignedCheckpoint } from "./checkpoint";
import { takeCheckpoint } from "./checkpoints";
import { readAudit } from "./read";
import { type Verdict, Verifier } from "./verifier";

/** Verifies the stored audit up to this moment. Yields the count of records so far, and last the verdict. */
export async function* verifyAudit(core: Core, held?: SignedCheckpoint): AsyncGenerator<number | Verdict> {
  const checkpoint = await takeCheckpoint(core);
  const { publicKeys } = await readSigningKey(core.db, core.vault, "audit");
  const verifier = new Verifier(checkpoint, held && heldCheckpoint(held, publicKeys));
  let count = 0;
  for await (const page of readAudit(core.db, checkpoint)) {
    for (const record of page) verifier.add(record);
    count += page.length;
    yield count;
  }
  yield verifier.finish();
}
