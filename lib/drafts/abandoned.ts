import { SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { DAY_SECONDS } from "@/lib/policy/duration";

/**
 * Discards the open drafts that nobody has saved for long, which frees their authors' places and the
 * reviewers' list. Every revision stays, so anyone can start again from one.
 */
export async function discardAbandoned({ audit, bus, db, settings }: Core): Promise<void> {
  const idleDays = settings.admin.draftIdleDays;
  const abandoned = {
    state: "open",
    updatedAt: { lt: new Date(Date.now() - idleDays * DAY_SECONDS * 1000) },
  };
  for (const { id } of await db.draft.findMany({ where: abandoned, select: { id: true } })) {
    await audit.transaction(async (tx, note) => {
      // Its author, or another replica, may have got here first.
      const { count } = await tx.draft.updateMany({
        where: { id, ...abandoned },
        data: { state: "discarded", closedBy: SYSTEM.user, updatedAt: new Date() },
      });
      if (count > 0) note({ ...SYSTEM, kind: "draft.discarded", target: id, details: { idleDays } });
    });
    bus.publish("draft", id);
  }
}

const HOUR_MS = 3_600_000;

export function watchAbandoned(core: Core): void {
  core.jobs.every("abandoned drafts", HOUR_MS, () => discardAbandoned(core));
}
