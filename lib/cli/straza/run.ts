import { type Command, InvalidArgumentError, Option } from "commander";
import { collect } from "../run";
import type { RunOptions } from "./run-agent";

function parseDollars(text: string): number {
  const usd = /^\$?(\d+(\.\d{1,6})?|\.\d{1,6})$/.test(text) ? Number(text.replace("$", "")) : 0;
  if (usd > 0) return usd;
  throw new InvalidArgumentError("Give an amount of dollars above zero, such as 5 or 0.50.");
}

export function addRunCommand(straza: Command): void {
  straza
    .command("run")
    .description("run an agent with metered model calls")
    .usage("[options] -- <program> [args...]")
    .argument("<program>", "the agent, such as claude")
    .argument("[args...]", "its arguments")
    .option("--budget <usd>", "the most that this run may spend, in dollars", parseDollars)
    .addOption(
      new Option("--on-exceed <action>", "what happens at that limit (default: block)").choices([
        "block",
        "approval",
      ]),
    )
    .option("--provider <name>", "which provider to use, where several speak one API", collect)
    .action(async (program: string, args: string[], options: RunOptions) => {
      process.exitCode = await (await import("./run-agent")).runAgent(program, args, options);
    });
}
