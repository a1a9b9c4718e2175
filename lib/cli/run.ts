import type { Command } from "commander";
import { hasCode, messageOf } from "@/lib/base/errors";
import { visible } from "@/lib/base/visible";

/** Runs a program. A failure is one message on stderr and exit code 1. */
export async function runProgram(program: Command): Promise<void> {
  // As in `strazactl audit export | head`.
  process.stdout.on("error", (error) => process.exit(hasCode(error, "EPIPE") ? 0 : 1));
  try {
    await program.parseAsync();
  } catch (error) {
    console.error(`${program.name()}: ${visible(messageOf(error))}`);
    process.exit(1);
  }
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
