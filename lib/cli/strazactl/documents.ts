import type { Command } from "commander";
import { Refusal } from "@/lib/base/errors";
import { visible } from "@/lib/base/visible";
import type { DocumentKind } from "@/lib/documents/kinds";
import { print } from "../output";
import { connect } from "./connect";
import { type ContentOptions, readContent, withContentOptions } from "./document-files";
import { printDiffs, printReview, publishOrLeave } from "./publishing";

interface ApplyOptions extends ContentOptions {
  note?: string;
  yes?: boolean;
  dryRun?: boolean;
}

async function apply(options: ApplyOptions, command: Command): Promise<void> {
  const content = await readContent(options);
  const api = await connect(command);
  const review = await api.drafts.check(content);
  if (review.changes.length === 0 && !review.fault)
    return print("Nothing to change: all of it is live already.");
  if (options.dryRun) await printDiffs(review.changes);
  printReview(review);
  if (review.fault) throw new Refusal("BAD_REQUEST", `Nothing was changed. ${review.fault}`);
  if (options.dryRun) return print("This was a dry run, so nothing was saved.");
  const draft = await api.drafts.create({ ...content, note: options.note });
  await publishOrLeave(api, draft, review, options.yes);
}

export function addDocumentCommands(program: Command): void {
  withContentOptions(program.command("apply"))
    .description("submit documents as one draft, and publish it if you may")
    .option("--note <text>", "why, for the reviewer and the history")
    .option("-y, --yes", "accept the draft's risks")
    .option("--dry-run", "only check, and show the difference and the risks")
    .action(apply);

  program
    .command("export [kind] [name]")
    .description("print the live documents, as apply takes them")
    .action(async (kind: DocumentKind | undefined, name: string | undefined, _options, command: Command) => {
      const { text } = await (await connect(command)).documents.export({ kind, name });
      if (name !== undefined && text === "")
        throw new Refusal("NOT_FOUND", `${kind}/${name} is not published. Check the name.`);
      // A file must get the very text, and a terminal must not be driven by it.
      process.stdout.write(process.stdout.isTTY ? visible(text) : text);
    });
}
