import type { IncomingMessage, ServerResponse } from "node:http";
import { readText } from "@/lib/base/http";
import { harnessNamed } from "@/lib/harness/payload";
import { answerHook } from "../hook/answer";
import { launchedAttempt } from "../hook/attempt";
import { framed } from "../hook/output";
import { enrolledMachine } from "../machine";
import type { Keeper } from "./keeper";

const HEARTBEAT_MS = 500;

/** Answers `POST /hook/<harness>/<call>` from the launcher. Anything but a whole answer sends it to its fallback. */
export async function serveHook(
  keeper: Keeper,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [, , name, call = ""] = request.url?.split("/") ?? [];
  const harness = harnessNamed(name);
  if (!harness) return void response.writeHead(404).end();

  const ended = (): AbortSignal => {
    const closed = new AbortController();
    if (response.closed) closed.abort();
    response.on("close", () => closed.abort());
    return closed.signal;
  };
  const heartbeat = setInterval(() => response.write("    "), HEARTBEAT_MS);
  const output = await answerHook({
    harness,
    attempt: launchedAttempt(call, ended),
    readInput: () => readText(request.iterator({ destroyOnReturn: false })),
    findMachine: enrolledMachine,
    beforeSession: (key) => keeper.use(key),
  });
  clearInterval(heartbeat);
  response.end(framed(output));
}
