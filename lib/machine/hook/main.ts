import { readSync, writeSync } from "node:fs";
import { hookFailed } from "@/lib/answers/session";
import { hasCode, messageOf } from "@/lib/base/errors";
import { tooLarge } from "@/lib/base/http";
import { LIMITS } from "@/lib/base/limits";
import { HARNESS_NAMES, type Output } from "@/lib/harness/harness";
import { harnessNamed } from "@/lib/harness/payload";
import { ensureUploader } from "../background";
import { findMachine, type Machine } from "../machine";
import { answerHook, type HookRun } from "./answer";
import { launchedAttempt, ownAttempt } from "./attempt";
import { framed } from "./output";

/** Leaves time to answer before a harness's default timeout, at which it would run the tool. */
const MARGIN_SECONDS = 15;

/** Node's streams take longer to load than the hook takes to decide, so it uses the descriptors themselves. */
function blocking(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!hasCode(error, "EAGAIN")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function readStdin(): string {
  // Memory that is never written costs nothing.
  const bytes = Buffer.allocUnsafeSlow(LIMITS.messageBytes + 1);
  for (let size = 0; size < bytes.length; ) {
    const read = blocking(() => readSync(0, bytes, size, bytes.length - size, null));
    if (read === 0) return new TextDecoder().decode(bytes.subarray(0, size));
    size += read;
  }
  throw tooLarge(LIMITS.messageBytes);
}

function writeLine(descriptor: number, text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let written = 0; written < bytes.length; )
    written += blocking(() => writeSync(descriptor, bytes, written));
}

function finish(output: Output, forLauncher: boolean): never {
  try {
    if (forLauncher) writeLine(1, framed(output));
    else if (output.stdout) writeLine(1, JSON.stringify(output.stdout));
    if (!forLauncher && output.stderr) writeLine(2, output.stderr);
  } finally {
    process.exit(output.code);
  }
}

/** `straza hook --harness NAME`. The launcher adds `--call`. */
export async function runHook(args: string[], start: HookRun["start"]): Promise<never> {
  const words = args.flatMap((word) => word.split("="));
  const option = (name: string): string | undefined =>
    words.includes(name) ? words[words.indexOf(name) + 1] : undefined;
  const harness = harnessNamed(option("--harness"));
  const call = option("--call");
  if (!harness) {
    const reason = hookFailed(`it needs --harness ${HARNESS_NAMES.join(", ")}`);
    return finish({ code: 2, stdout: { decision: "deny", reason }, stderr: reason }, call !== undefined);
  }
  process.on("uncaughtException", (error) =>
    finish(harness.deny(hookFailed(messageOf(error)), "tool.pre"), call !== undefined),
  );

  const attempt = call ? launchedAttempt(call) : ownAttempt(harness.defaultTimeoutSeconds - MARGIN_SECONDS);
  let machine: Machine | undefined;
  const findOnce = (): Machine | undefined => {
    machine ??= findMachine();
    return machine;
  };
  const output = await answerHook({ harness, attempt, readInput: readStdin, findMachine: findOnce, start });
  try {
    machine ??= findMachine();
    if (machine) await ensureUploader(machine);
  } catch {
    // The records are safe in the spool, and the next hook tries again.
  }
  return finish(output, call !== undefined);
}
