import { takeCheckpoint } from "@/lib/audit/checkpoints";
import { exportedRecord } from "@/lib/audit/export-format";
import { readChain } from "@/lib/audit/read";
import type { Core } from "@/lib/core/core";
import { holdLease } from "@/lib/core/lease";
import { postSigned } from "@/lib/notify/webhook";

/** Longer than one post may take. */
const LEASE_SECONDS = 30;

/** Posts every record that the sink has not acknowledged. A cursor moves only after its post succeeded. */
export async function feedSink(core: Core, sink: { url: string; secret: string }): Promise<void> {
  const { db, jobs } = core;
  const { chains, proof } = await takeCheckpoint(core);
  const sent = new Map((await db.auditSinkCursor.findMany()).map(({ chain, seq }) => [chain, seq]));
  for (const [chain, { pruned, head }] of Object.entries(chains)) {
    for await (const page of readChain(db, chain, sent.get(chain) ?? pruned.seq, head.seq)) {
      if (jobs.stopping.aborted || !(await holdLease(core, "audit sink", LEASE_SECONDS))) return;
      const seq = Math.max(...page.map((record) => record.seq));
      const records = page.map((record) => exportedRecord(record));
      const body = JSON.stringify({ type: "audit.records", records, checkpoint: proof });
      await postSigned(sink, `${chain}-${seq}`, body, jobs.stopping);
      await db.auditSinkCursor.upsert({ where: { chain }, create: { chain, seq }, update: { seq } });
    }
  }
}
