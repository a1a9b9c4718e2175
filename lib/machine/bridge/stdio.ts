import { once } from "node:events";
import { badMessage } from "@/lib/answers/gateway";
import { LIMITS, MiB } from "@/lib/base/limits";
import { failure, RPC_ERROR, responseText } from "@/lib/protocol/mcp/jsonrpc";
import { readLines } from "@/lib/protocol/mcp/lines";
import { linkToServer } from "../link";
import { Bridge } from "./bridge";

const PARENT_CHECK_MS = 200;

/** Serves the gateway, or one App's endpoint, on this process's standard input and output. */
export async function serveStdio(harness: string | undefined, app: string | undefined): Promise<void> {
  const link = await linkToServer({ harness, share: true });
  const write = (line: string): void => void process.stdout.write(`${line}\n`);
  const bridge = new Bridge(link, app ? `/mcp/${encodeURIComponent(app)}` : "/mcp", write);
  const tooLong = badMessage(`it is larger than the limit of ${LIMITS.messageBytes / MiB} MiB`);
  const parent = process.ppid;

  async function leave(): Promise<void> {
    bridge.cancelAll();
    await link.close().catch(() => {});
    process.stdout.write("", () => process.exit());
  }
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, leave);

  readLines(
    process.stdin,
    (line) => bridge.receive(line),
    () => write(responseText("null", failure(RPC_ERROR.invalidRequest, tooLong))),
  );
  await once(process.stdin, "end");
  // A script that piped its messages in waits for the answers, but a harness that died must not have its held call run.
  setInterval(() => process.ppid !== parent && leave(), PARENT_CHECK_MS);
  await bridge.end();
  await leave();
}
