import { takeCheckpoint } from "@/lib/audit/checkpoints";
import { pruneAudit } from "@/lib/audit/retention";
import type { Core } from "@/lib/core/core";
import { holdLease } from "@/lib/core/lease";
import { feedSink } from "./sink";

const CHECKPOINT_MS = 10_000;
const PRUNE_SECONDS = 3600;
const DAY_MS = 24 * 3600 * 1000;

export function startAuditJobs(core: Core): void {
  const { sink, retentionDays } = core.settings.audit;
  core.jobs.every("audit checkpoint", CHECKPOINT_MS, () => takeCheckpoint(core));
  if (sink) core.jobs.every("audit sink", CHECKPOINT_MS, () => feedSink(core, sink));
  if (retentionDays === undefined) return;
  core.jobs.every("audit retention", PRUNE_SECONDS * 1000, async () => {
    if (!(await holdLease(core, "audit retention", PRUNE_SECONDS))) return;
    await pruneAudit(core, new Date((await core.store.now()).getTime() - retentionDays * DAY_MS));
  });
}
