import { fork } from "node:child_process";
import { Mutex } from "async-mutex";
import { Refusal } from "@/lib/base/errors";
import { packagePath } from "@/lib/base/package-root";
import type { Core } from "@/lib/core/core";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Report } from "./report";
import type { Job } from "./scan";

/** A replay takes a whole core, and the server needs the others. */
const oneAtATime = new Mutex();

/** In a process of its own, neither a million records nor one huge command holds up an agent's call. */
function scanElsewhere(job: Job, signals: readonly AbortSignal[]): Promise<Report> {
  const stopped = new Refusal("SERVICE_UNAVAILABLE", "The replay was stopped before it ended. Run it again.");
  if (signals.some(({ aborted }) => aborted)) throw stopped;
  const child = fork(packagePath("dist/replay.cjs"), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const stop = (): boolean => child.kill();
  for (const signal of signals) signal.addEventListener("abort", stop);
  return new Promise<Report>((resolve, reject) => {
    child.once("message", resolve).on("error", reject);
    child.once("exit", (code, signal) =>
      reject(child.killed ? stopped : new Error(`The replay ended with ${signal ?? code}`)),
    );
    child.send(job);
  }).finally(() => {
    stop();
    for (const signal of signals) signal.removeEventListener("abort", stop);
  });
}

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
  return oneAtATime.runExclusive(() => scanElsewhere(job, [core.jobs.stopping, ...(signal ? [signal] : [])]));
}
