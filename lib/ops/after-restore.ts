import { expireOpenRequests } from "@/lib/approvals/ending";
import { changeIdentity, SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";

/** Ends what a backup held open, since any of it may have been used or revoked after the backup was made. */
export async function finishRestore(core: Core): Promise<void> {
  if (!(await core.db.workspace.findFirstOrThrow()).restoring) return;
  await changeIdentity(core, async (tx, note) => {
    const { count } = await tx.workspace.updateMany({
      where: { restoring: true },
      data: { restoring: false },
    });
    if (count === 0) return;
    const revokedAt = new Date();
    await tx.session.updateMany({
      where: { revokedAt: null, endedAt: null },
      data: { revokedAt, revokedReason: "the server was restored from a backup" },
    });
    const kind = { in: ["gateway", "enroll", "setup", "browser", "login", "confirmation"] };
    await tx.token.updateMany({ where: { kind, revokedAt: null }, data: { revokedAt } });
    await tx.pairing.deleteMany();
    await expireOpenRequests(tx, note);
    note({
      ...SYSTEM,
      kind: "backup.restored",
      details: { epoch: (await tx.workspace.findFirstOrThrow()).epoch },
    });
  });
}
