import { hasCode } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";

/** One run of a hook. */
export interface Attempt {
  /** The launcher gives the daemon and the fallback the same one, so that nothing counts twice. */
  id: string;
  /** A wait for a person must end by then, before the harness gives up on the hook and runs the tool. */
  maxWaitSeconds: number;
  /** A signal that aborts once nobody is there to hear the answer. */
  whenGone(): AbortSignal;
}

/** No rule holds a call for longer. `install` sets each harness's timeout above it. */
export const LONGEST_WAIT_SECONDS = 24 * 3600;

const WATCH_MS = 250;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

/** A harness that gives up kills the launcher, which may leave its relay or the fallback behind. */
function watch(pid: number, ended?: AbortSignal): AbortSignal {
  const gone = new AbortController();
  // A process that cannot be seen from here, as in another namespace, cannot be watched.
  const timer =
    pid > 1 && isAlive(pid) ? setInterval(() => isAlive(pid) || gone.abort(), WATCH_MS).unref() : undefined;
  const signal = ended ? AbortSignal.any([gone.signal, ended]) : gone.signal;
  signal.addEventListener("abort", () => clearInterval(timer));
  return signal;
}

/** `call` is what the launcher passes: `<uuid>.<its process id>`. */
export function launchedAttempt(call: string, ended?: () => AbortSignal): Attempt {
  const [, id = newId(), pid] = /^([0-9a-f-]{36})?\.(\d+)$/.exec(call.toLowerCase()) ?? [];
  return { id, maxWaitSeconds: LONGEST_WAIT_SECONDS, whenGone: () => watch(Number(pid), ended?.()) };
}

export function ownAttempt(maxWaitSeconds: number): Attempt {
  return { id: newId(), maxWaitSeconds, whenGone: () => watch(process.ppid) };
}
