import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { LIMITS, MiB } from "@/lib/base/limits";
import { readLines } from "@/lib/protocol/mcp/lines";
import { reapOnExit } from "./reaper";
import { type Transport, type TransportEvents, UpstreamFailure } from "./transport";

export interface Program {
  command: string;
  args: readonly string[];
  env: Record<string, string>;
  cwd?: string;
}

/** All that a server inherits. The rest of this process's environment may hold its own credentials. */
const INHERITED = [
  ...["PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR"],
  ...["SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "TEMP", "PATHEXT"],
];

/** How long a server gets to end by itself after its input closes, and then after SIGTERM. */
const GRACE_MS = 250;
const KILL_MS = 2000;
const BACKLOG_BYTES = 4 * LIMITS.messageBytes;
const LOG_LINE_BYTES = 64 * 1024;

/** Windows has no process groups, and ends a child with its parent by itself. */
const HAS_GROUPS = process.platform !== "win32";

export function stdioTransport({ command, args, env, cwd }: Program, events: TransportEvents): Transport {
  // Node would blame the command.
  if (cwd && !existsSync(cwd)) throw new Error(`the directory ${cwd} does not exist`);
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  const child = spawn(command, args, {
    cwd,
    env: { ...inherited, ...env } as NodeJS.ProcessEnv,
    detached: HAS_GROUPS,
    windowsHide: true,
  });
  const { pid, stdin, stdout, stderr } = child;
  if (!stdin) {
    child.on("error", () => {});
    throw new Error("this server has too many open files");
  }
  const forget = pid && HAS_GROUPS ? reapOnExit(pid) : undefined;

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (pid) process.kill(HAS_GROUPS ? -pid : pid, signal);
    } catch {
      // The group is already empty.
    }
  }

  const ended = new Promise<void>((resolve) => {
    const end = (cause: string): void => {
      events.closed(cause);
      resolve();
    };
    child.on("error", (error) => end(`its command could not be started (${error.message})`));
    child.on("close", (code, signal) => end(`its process ended (${signal ?? `exit code ${code}`})`));
  });
  child.on("exit", () => {
    signalGroup("SIGKILL");
    forget?.();
    // A descendant that left the group could keep the pipes open for ever.
    setTimeout(() => [stdout, stderr].map((pipe) => pipe.destroy()), GRACE_MS).unref();
  });

  stdin.on("error", () => {});
  readLines(stdout, events.message, () =>
    events.closed(`it sent a message larger than the limit of ${LIMITS.messageBytes / MiB} MiB`),
  );
  readLines(stderr, events.log, () => events.log("(a very long line was left out)"), LOG_LINE_BYTES);

  return {
    send({ text, id }) {
      if (stdin.writableLength > BACKLOG_BYTES) {
        if (id !== undefined)
          events.failed(id, new UpstreamFailure("it has stopped reading its input", "no"));
        return undefined;
      }
      // Calls that one audit commit releases together share one write.
      if (!stdin.writableCorked) {
        stdin.cork();
        process.nextTick(() => stdin.uncork());
      }
      stdin.write(`${text}\n`);
      return undefined;
    },
    async close() {
      stdin.end();
      const timers = [
        setTimeout(signalGroup, GRACE_MS, "SIGTERM"),
        setTimeout(signalGroup, GRACE_MS + KILL_MS, "SIGKILL"),
      ];
      await ended;
      timers.forEach(clearTimeout);
    },
  };
}
