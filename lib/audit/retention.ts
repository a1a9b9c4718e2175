import { type AuditRecord, sealOf } from "@/lib/chain/link";
import type { Core } from "@/lib/core/core";
import type { Checkpoint, Position } from "./checkpoint";
import { takeCheckpoint } from "./checkpoints";
import { readChain } from "./read";
import { ERASED, faultOf } from "./verifier";

const DELETED_AT_ONCE = 2000;

async function lostDetails({ db }: Core, { id, details }: AuditRecord): Promise<boolean> {
  return details === null && !(await db.auditRecord.findFirst({ where: { kind: ERASED, target: id } }));
}

/**
 * The last of a chain's leading records that are old and intact. A break is never pruned out of sight.
 * Only a seal shows that, since the database's owner can backdate records and recompute their hashes.
 */
async function lastOld(
  core: Core,
  chain: string,
  from: Position,
  upTo: number,
  before: Date,
): Promise<Position> {
  let reached = from;
  let sealed = from;
  for await (const page of readChain(core.db, chain, from.seq, upTo)) {
    for (const record of page) {
      if (record.at >= before || faultOf(record, reached) || (await lostDetails(core, record))) return sealed;
      reached = { seq: record.seq, hash: record.hash };
      if (record.seal && record.seal === sealOf(core.vault, record.hash)) sealed = reached;
    }
  }
  return sealed;
}

async function deleteUpTo({ db }: Core, chain: string, seq: number): Promise<void> {
  const first = await db.auditRecord.findFirst({
    where: { chain },
    orderBy: { seq: "asc" },
    select: { seq: true },
  });
  for (let from = first?.seq ?? Infinity; from <= seq; from += DELETED_AT_ONCE) {
    await db.auditRecord.deleteMany({
      where: { chain, seq: { lte: Math.min(seq, from + DELETED_AT_ONCE - 1) } },
    });
  }
}

/**
 * One round of pruning: deletes what the last round's checkpoint left behind, then signs new starts.
 * Deleting a round late lets a verification that is under way finish on the records that it began with.
 */
export async function pruneAudit(core: Core, before: Date): Promise<void> {
  const advance: Checkpoint["chains"] = {};
  for (const [chain, { pruned, head }] of Object.entries((await takeCheckpoint(core)).chains)) {
    await deleteUpTo(core, chain, pruned.seq);
    const sent =
      core.settings.audit.sink &&
      ((await core.db.auditSinkCursor.findUnique({ where: { chain } }))?.seq ?? 0);
    advance[chain] = {
      head,
      pruned: await lastOld(core, chain, pruned, Math.min(head.seq, sent ?? head.seq), before),
    };
  }
  await takeCheckpoint(core, advance);
}
