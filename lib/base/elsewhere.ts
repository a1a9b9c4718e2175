import { fork } from "node:child_process";
import { Refusal } from "./errors";
import { packagePath } from "./package-root";

/** Has one of the bundles in `dist/` do a job in a process of its own, where it holds up no agent's call. */
export function runElsewhere<Result>(
  bundle: string,
  job: object | string,
  signals: readonly AbortSignal[] = [],
): Promise<Result> {
  const stopped = new Refusal(
    "SERVICE_UNAVAILABLE",
    `The ${bundle} was stopped before it ended. Run it again.`,
  );
  if (signals.some(({ aborted }) => aborted)) throw stopped;
  const child = fork(packagePath("dist", `${bundle}.cjs`), {
    execArgv: [],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const stop = (): boolean => child.kill();
  for (const signal of signals) signal.addEventListener("abort", stop);
  return new Promise<Result>((resolve, reject) => {
    child.once("message", resolve).on("error", reject);
    child.once("exit", (code, signal) =>
      reject(child.killed ? stopped : new Error(`The ${bundle} ended with ${signal ?? code}`)),
    );
    child.send(job);
  }).finally(() => {
    stop();
    for (const signal of signals) signal.removeEventListener("abort", stop);
  });
}

/** The other end of `runElsewhere`. A failure ends the process with the cause on stderr. */
export function serveJob<Job>(work: (job: Job) => unknown): void {
  process.once("disconnect", () => process.exit());
  process.once("message", async (job: Job) => process.send?.(await work(job)));
}
