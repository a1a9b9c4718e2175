import type { Command } from "commander";
import { Refusal } from "@/lib/base/errors";
import type { Report } from "@/lib/replay/report";
import { EFFECT_WORDS, SHIFTS } from "@/lib/replay/words";
import { cellText, type JsonOption, print, printJson, printList } from "../output";
import { connect } from "./connect";
import { type ContentOptions, readContent, withContentOptions } from "./document-files";

interface ReplayOptions extends ContentOptions, JsonOption {
  draft?: string;
  days: number;
}

const figure = (count: number): string => count.toLocaleString("en");

function printReport(
  { records, distinct, unchanged, unjudged, unreadable, newly }: Report,
  days: number,
): void {
  const span = days === 1 ? "day" : `${days} days`;
  print(`Replayed ${figure(records)} decisions of the last ${span} (${figure(distinct)} distinct).`);
  print(`Unchanged: ${figure(unchanged)}`);
  print(`Not judged, because their arguments were not kept: ${figure(unjudged)}`);
  if (unreadable > 0) print(`Not judged, because their details were erased: ${figure(unreadable)}`);
  for (const effect of SHIFTS) {
    const { records, users, userCount, examples } = newly[effect];
    print(`\nNewly ${EFFECT_WORDS[effect]}: ${figure(records)}`);
    if (records === 0) continue;
    const others = userCount > users.length ? ` and ${figure(userCount - users.length)} more` : "";
    print(`For ${cellText(users.map(({ name, count }) => `${name} (${figure(count)})`))}${others}`);
    printList({}, examples, {
      COUNT: (example) => example.count,
      USER: (example) => example.user,
      WAS: (example) => EFFECT_WORDS[example.was],
      RULE: (example) => example.rule,
      CALL: (example) => example.call,
    });
  }
}

async function replay(paths: string[], options: ReplayOptions, command: Command): Promise<void> {
  const { draft, days, json, remove } = options;
  const file = paths.length > 0 ? [...paths, ...(options.file ?? [])] : options.file;
  if (Boolean(draft) === Boolean(file ?? remove)) {
    throw new Refusal("BAD_REQUEST", "Say what to replay: either files of documents, or --draft ID.");
  }
  const api = await connect(command);
  const content = draft ? (await api.drafts.get({ id: draft })).content : await readContent({ file, remove });
  const report = await api.policy.replay({ ...content, days });
  if (json) printJson(report);
  else printReport(report, days);
}

export function addReplayCommand(policy: Command): void {
  withContentOptions(policy.command("replay [files...]"))
    .description("show which recorded calls the documents would have changed")
    .option("--draft <id>", "a saved draft instead of files")
    .option("--days <days>", "how far back", Number, 7)
    .option("--json", "print JSON")
    .action(replay);
}
