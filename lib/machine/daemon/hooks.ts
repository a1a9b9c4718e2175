import type { Socket } from "node:net";
import { checkInFailed } from "@/lib/answers/session";
import { harnessNamed } from "@/lib/harness/payload";
import { answerHook } from "../hook/answer";
import { launchedAttempt } from "../hook/attempt";
import { framed } from "../hook/output";
import { enrolledMachine } from "../machine";
import type { Keeper } from "./keeper";
import type { DaemonRequest } from "./request";

const HEARTBEAT_MS = 1000;

/** Answers the launcher. Anything but a whole answer sends it to its fallback. */
export async function serveHook(
  keeper: Keeper,
  { words, payload }: DaemonRequest,
  socket: Socket,
): Promise<void> {
  const [, name, call = ""] = words;
  const harness = harnessNamed(name);
  if (!harness) return void socket.end();

  const ended = (): AbortSignal => {
    const closed = new AbortController();
    if (socket.destroyed) closed.abort();
    socket.on("close", () => closed.abort());
    return closed.signal;
  };
  // Spaces tell the launcher a wait from a hang.
  const heartbeat = setInterval(() => socket.write(" "), HEARTBEAT_MS);
  const output = await answerHook({
    harness,
    attempt: launchedAttempt(call, ended),
    readInput: payload,
    findMachine: enrolledMachine,
    beforeSession: (key) => keeper.use(key),
    start: async () => ({
      code: 2,
      stderr: checkInFailed("The hook's settings are out of date. Run straza install again."),
    }),
  });
  clearInterval(heartbeat);
  socket.end(framed(output));
}
