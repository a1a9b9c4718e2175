import type { Command } from "commander";
import { readInput } from "../input";
import { connect } from "./connect";

export function addDocumentCommands(program: Command): void {
  program
    .command("apply")
    .requiredOption("-f, --file <files...>", "documents")
    .option("--yes", "accept the risks")
    .action(async (options: { file: string[] }, command: Command) => {
      const text = (await Promise.all(options.file.map(readInput))).join("\n---\n");
      await (await connect(command)).documents.apply({ text });
    });
}
