import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { messageOf } from "@/lib/base/errors";

/** Runs a command in this terminal, and resolves to the code that a shell would report for it. */
export async function runChild(
  [program = "", ...args]: readonly string[],
  env = process.env,
): Promise<number> {
  const child = spawn(program, args, { stdio: "inherit", env });
  // The terminal sends Ctrl-C to the child itself.
  process.on("SIGINT", () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  try {
    const [code, signal]: unknown[] = await once(child, "exit");
    return typeof code === "number" ? code : 128 + constants.signals[signal as NodeJS.Signals];
  } catch (error) {
    console.error(`straza: ${program} did not start (${messageOf(error)}). Check its name and the PATH.`);
    return 127;
  }
}
