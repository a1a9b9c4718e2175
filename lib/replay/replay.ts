import { Mutex } from "async-mutex";
import { runElsewhere } from "@/lib/base/elsewhere";
import type { Core } from "@/lib/core/core";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Report } from "./report";
import type { Job } from "./scan";

/** A replay takes a whole core, and the server needs the others. */
const oneAtATime = new Mutex();

/** What the one side would have changed about the calls of the last days, against the other. */
export async function replay(
  core: Core,
  sides: Pick<Job, "live" | "draft">,
  days: number,
  signal?: AbortSignal,
): Promise<Report> {
  const { dataDir, databaseUrl, policy } = core.settings;
  const until = Date.now() + 1;
  const job: Job = {
    location: { dataDir, databaseUrl },
    since: until - Math.round(days * DAY_SECONDS * 1000),
    until,
    ...sides,
    localDefault: policy.localDefault,
  };
  return oneAtATime.runExclusive(() =>
    runElsewhere<Report>("replay", job, [core.jobs.stopping, ...(signal ? [signal] : [])]),
  );
}
