import { type Command, InvalidArgumentError } from "commander";
import { DAY_SECONDS, parseDuration } from "@/lib/policy/duration";
import { collectPairs } from "../pairs";
import type { AskOptions } from "./approval-ask";

function parseWait(text: string): number {
  const seconds = parseDuration(text);
  if (seconds && seconds <= 7 * DAY_SECONDS) return seconds;
  throw new InvalidArgumentError("Give a time of up to 7 days, such as 90s, 10m, 1h30m or 2d.");
}

export function addApprovalCommand(program: Command): void {
  program
    .command("approval")
    .description("an approval step for any pipeline")
    .command("ask")
    .description("ask a person, and exit 0 if they approve or 1 if they deny or nobody decides")
    .requiredOption("--title <text>", "what the approver is asked")
    .option("--approvers <list>", "who decides, such as role:admin,user:kim (default: editors)")
    .option("--wait <time>", "how long they have, such as 1h (default: 1d)", parseWait)
    .option("--fact <label=value>", "a line for the approver; may be given several times", collectPairs)
    .option("--json", "print the answer as JSON")
    .action(async (options: AskOptions) => {
      // However this process ends, it succeeds only on an approval.
      process.exitCode = 1;
      if (await (await import("./approval-ask")).askPerson(options)) process.exitCode = 0;
    });
}
