import { Refusal } from "@/lib/base/errors";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { ERASED } from "./verifier";

/** Removes a record's details for good, as when masking missed a secret. The chain still verifies. */
export async function eraseDetails(core: Core, actor: Actor, id: string, reason: string): Promise<void> {
  await core.audit.transaction(async (tx, note) => {
    const { count } = await tx.auditRecord.updateMany({
      where: { id, details: { not: null } },
      data: { details: null, salt: null },
    });
    if (count === 0) {
      throw new Refusal(
        "NOT_FOUND",
        `No record ${id} has details to erase. Find the id with: strazactl audit tail`,
      );
    }
    note({ ...actor, kind: ERASED, target: id, details: { reason } });
  });
  await core.store.scrub();
}
