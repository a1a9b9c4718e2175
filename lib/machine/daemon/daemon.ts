import { rmSync, statSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/base/errors";
import { SOCKET, strazaBin } from "../background";
import { forgetEndedCalls, keptRefs } from "../kept-calls";
import { enrolledMachine, type Machine } from "../machine";
import { flush } from "../spool/upload";
import { serveHook } from "./hooks";
import { IDLE_MS, Keeper } from "./keeper";
import { onRequest } from "./request";
import { type DaemonStatus, takeSocket } from "./socket";
import { Watch } from "./watch";

const UPLOAD_MS = 200;
const CHORES_MS = 1000;
const LONGEST_PAUSE_MS = 5000;

function machine(): Machine {
  const enrolled = enrolledMachine();
  if (enrolled) return enrolled;
  throw new Refusal("UNAUTHORIZED", "This machine is not enrolled. Run straza enroll --server URL.");
}

/** Does the work again and again, more slowly while it fails. */
async function repeat(everyMs: number, work: () => unknown): Promise<never> {
  for (let pause = everyMs; ; await sleep(pause)) {
    try {
      await work();
      pause = everyMs;
    } catch {
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
    }
  }
}

/** Serves hooks until it is stopped, idle or replaced. Returns at once if a daemon is running already. */
export async function runDaemon(): Promise<void> {
  const { directory, credential } = machine();
  process.env.STRAZA_HOME = directory;
  process.chdir(directory);
  const keeper = new Keeper();
  const watch = new Watch(machine, keeper);
  const calls = { open: 0, lastAt: Date.now() };

  const server = createServer((socket) =>
    // An error means that the caller has gone.
    onRequest(
      socket.on("error", () => {}),
      async (request) => {
        if (request.words[0] === "stop") return stop(socket);
        if (request.words[0] === "status") return socket.end(JSON.stringify(status()));
        calls.open++;
        await serveHook(keeper, request, socket);
        calls.open--;
        calls.lastAt = Date.now();
      },
    ),
  );
  const ownsSocket = await takeSocket(server);
  if (!ownsSocket) return;

  const status = (): DaemonStatus => ({ pid: process.pid, connected: watch.connected });
  /** A call that is cut off goes on in the launcher's fallback. */
  async function stop(asker?: Socket): Promise<void> {
    if (ownsSocket?.()) rmSync(SOCKET);
    await Promise.resolve()
      .then(() => flush(machine(), {}))
      .catch(() => {});
    if (asker) asker.end(JSON.stringify(status()), () => process.exit(0));
    else process.exit(0);
  }
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop());

  const version = (): number | undefined => statSync(strazaBin(), { throwIfNoEntry: false })?.mtimeMs;
  const startedAs = version();
  void watch.run();
  void repeat(UPLOAD_MS, () => flush(machine()));
  void repeat(LONGEST_PAUSE_MS, () => forgetEndedCalls(machine()));
  await repeat(CHORES_MS, () => {
    if (!ownsSocket() || version() !== startedAs || enrolledMachine()?.credential !== credential)
      return stop();
    const idle = calls.open === 0 && Date.now() - calls.lastAt > IDLE_MS && keptRefs(machine()).length === 0;
    return idle ? stop() : keeper.renewDue(machine(), watch.connected);
  });
}
