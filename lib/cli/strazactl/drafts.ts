import { type Command, Option } from "commander";
import { Refusal } from "@/lib/base/errors";
import type { Draft, DraftSummary } from "@/lib/drafts/schemas";
import { cellText, type JsonOption, print, printFields, printJson, printList } from "../output";
import { connect } from "./connect";
import { type ContentOptions, readContent, withContentOptions } from "./document-files";
import { printDiffs, printReview, publishOrLeave, publishReviewed } from "./publishing";

interface ListOptions extends JsonOption {
  state?: DraftSummary["state"];
  limit: number;
}

async function list({ state, limit, json }: ListOptions, command: Command): Promise<void> {
  const { items } = await (await connect(command)).drafts.list({ state, limit });
  printList({ json }, items, {
    ID: (draft) => draft.id,
    ...(state === "published"
      ? { VERSION: (draft) => draft.version }
      : { REVISION: (draft) => draft.revision }),
    AUTHOR: (draft) => draft.createdBy,
    ...(state !== "open" && { BY: (draft) => draft.closedBy }),
    CHANGED: (draft) => draft.updatedAt,
    TITLE: (draft) => draft.title,
  });
}

async function printDraft(draft: Draft): Promise<void> {
  const { id, title, state, closedBy, version, review } = draft;
  printFields({}, draft, {
    Draft: id,
    Title: title,
    State: closedBy ? `${state} by ${closedBy}` : state,
    Version: version,
  });
  for (const { number, author, createdAt, note } of draft.revisions) {
    print(`Revision ${number} by ${author} at ${cellText(createdAt)}${note ? `: ${cellText(note)}` : ""}`);
  }
  print("");
  await printDiffs(review.changes);
  printReview(review);
  if (state === "open" && (review.fault ?? review.obstacle)) print(cellText(review.fault ?? review.obstacle));
}

const limitOption = (): Option =>
  new Option("--limit <count>", "how many of the newest, up to 1000").argParser(Number).default(100);

function addReadingCommands(drafts: Command): void {
  drafts
    .command("list")
    .description("list drafts")
    .addOption(
      new Option("--state <state>", "which ones").choices(["open", "published", "discarded"]).default("open"),
    )
    .addOption(limitOption())
    .option("--json", "print JSON")
    .action(list);

  drafts
    .command("history")
    .description("list what was published, newest first")
    .addOption(limitOption())
    .option("--json", "print JSON")
    .action((options: ListOptions, command: Command) => list({ ...options, state: "published" }, command));

  drafts
    .command("show <id>")
    .description("show a draft's difference from live, its risks and its conflicts")
    .option("--revision <number>", "an earlier revision", Number)
    .option("--json", "print JSON")
    .action(async (id: string, { revision, json }: JsonOption & { revision?: number }, command: Command) => {
      const draft = await (await connect(command)).drafts.get({ id, revision });
      if (json) printJson(draft);
      else await printDraft(draft);
    });
}

function addWritingCommands(drafts: Command): void {
  withContentOptions(drafts.command("submit"))
    .description("save documents as a draft without publishing, and print its id")
    .option("--draft <id>", "as this draft's next revision")
    .option("--note <text>", "why, for the reviewer")
    .action(async (options: ContentOptions & { draft?: string; note?: string }, command: Command) => {
      const submission = { ...(await readContent(options)), note: options.note };
      const api = await connect(command);
      const earlier = options.draft && (await api.drafts.get({ id: options.draft }));
      const saved = await (earlier
        ? api.drafts.revise({ ...submission, id: earlier.id, revision: earlier.revision })
        : api.drafts.create(submission));
      print(saved.id);
    });

  drafts
    .command("rebase <id>")
    .description("merge what was published since into a draft, to end its conflicts")
    .option("--overwrite", "keep the draft's version of each document instead")
    .action(async (id: string, { overwrite }: { overwrite?: boolean }, command: Command) => {
      const api = await connect(command);
      const { revision } = await api.drafts.get({ id });
      await api.drafts.rebase({ id, revision, resolution: overwrite ? "overwrite" : "merge" });
      await printDraft(await api.drafts.get({ id }));
    });

  drafts
    .command("discard <id>")
    .description("close a draft without publishing it")
    .action(async (id: string, _options, command: Command) => {
      await (await connect(command)).drafts.discard({ id });
      print(`Discarded ${id}.`);
    });
}

function addPublishingCommands(drafts: Command): void {
  drafts
    .command("publish <id>")
    .description("publish a draft")
    .option("--revision <number>", "only if this is still its latest revision", Number)
    .option("-y, --yes", "accept its risks")
    .action(async (id: string, options: { revision?: number; yes?: boolean }, command: Command) => {
      const api = await connect(command);
      const { revision, review } = await api.drafts.get({ id, revision: options.revision });
      printReview(review);
      const refusal = review.fault ?? review.obstacle;
      if (refusal) throw new Refusal("CONFLICT", `${refusal} See: strazactl drafts show ${id}`);
      if (options.yes && options.revision === undefined && revision > 1 && review.risks.length > 0) {
        throw new Refusal(
          "CONFLICT",
          `The draft has been revised, so say which revision you accept. For the one above, add --revision ${revision}`,
        );
      }
      await publishReviewed(api, { id, revision: options.revision ?? revision }, review, options.yes);
    });

  drafts
    .command("revert <id>")
    .description("undo a published draft, through a new one")
    .option("-y, --yes", "accept the risks of undoing it")
    .action(async (id: string, options: { yes?: boolean }, command: Command) => {
      const api = await connect(command);
      const saved = await api.drafts.revert({ id });
      const { review } = await api.drafts.get(saved);
      printReview(review);
      if (review.fault)
        throw new Refusal("CONFLICT", `${review.fault} See: strazactl drafts show ${saved.id}`);
      await publishOrLeave(api, saved, review, options.yes);
    });
}

export function addDraftCommands(program: Command): void {
  const drafts = program
    .command("drafts")
    .description("proposed changes to the documents, and their history");
  addReadingCommands(drafts);
  addWritingCommands(drafts);
  addPublishingCommands(drafts);
}
