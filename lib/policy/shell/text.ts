import { quoteWord } from "./quote";
import type { Chain, Command, Word } from "./types";

/** Takes the place of words that a command only mentions. */
const MENTIONED = "…";

const typed = (words: readonly Word[], spell: (word: Word) => string): string =>
  words
    .filter((word) => word.source !== "")
    .map(spell)
    .join(" ");

const distinct = (texts: string[]): string[] => texts.filter((text, index) => texts.indexOf(text) === index);

/** The command as written, apart from spacing and redirections. */
export function writtenText({ assignments, words }: Command): string {
  return typed([...assignments, ...words], (word) => word.source);
}

/** What granting patterns see: the command as written, with its own quoting and with canonical quoting. */
export function narrowTexts(command: Command): string[] {
  const words = [...command.assignments, ...command.words];
  const canonical = typed(words, (word) => (word.literal ? quoteWord(word.value) : word.source));
  return distinct([writtenText(command), canonical]);
}

/** Which mentioned words a pattern may see: those of the program and the flags that it names. */
export interface Sight {
  operands: boolean;
  flags: readonly string[];
}

export const BLIND: Sight = { operands: false, flags: [] };

/** The positions of the words that a command only mentions. */
export function mentions({ args }: Command, sight: Sight): Set<number> {
  const hidden = new Set<number>();
  for (const { role, at, spellings } of args.flags) {
    if (role === "mention" && !spellings.some((spelling) => sight.flags.includes(spelling))) hidden.add(at);
  }
  if (sight.operands) return hidden;
  for (const { role, at } of args.operands) if (role === "mention") hidden.add(at);
  if (args.program?.operands?.at(-1) === "mention") for (const { at } of args.flags) hidden.add(at);
  return hidden;
}

function argumentText(command: Command, hidden: Set<number>, spell: (word: Word) => string): string {
  let text = "";
  for (const [at, word] of command.words.entries()) {
    if (at > 0) text += ` ${hidden.has(at) ? MENTIONED : spell(word)}`;
  }
  return text;
}

/** The program's own name and the words that it receives. */
export function plainText(command: Command, hidden = new Set<number>()): string {
  return command.program + argumentText(command, hidden, (word) => word.value);
}

/** What restricting patterns see as text: the command as it runs, and as it was typed. */
export function broadTexts(command: Command, hidden: Set<number>): string[] {
  const { words, assignments, program, redirections } = command;
  const plain = plainText(command, hidden);
  const name = words[0]?.value ?? "";
  const rest = plain.slice(program.length);
  const texts = [plain];
  if (name !== program) texts.push(name + rest, name.replace(/^\.\//, "") + rest);
  if (redirections !== "") texts.push(plain + redirections);
  if (words.some((word) => !word.literal)) {
    texts.push(program + argumentText(command, hidden, (word) => word.source));
  }
  for (const { value } of assignments) texts.push(`${value} ${plain}`.trimEnd());
  return texts;
}

/** A pipeline with its spacing normalised: by what each stage starts, and by what that in turn runs. */
export function chainTexts({ stages, source }: Chain): string[] {
  if (source !== undefined) return [source];
  const spell = (command: Command | undefined): string =>
    command ? plainText(command, mentions(command, BLIND)) : "";
  const outermost = stages.map((stage) => spell(stage.findLast((command) => !command.wrapper) ?? stage[0]));
  return distinct([outermost.join(" | "), stages.map((stage) => spell(stage.at(-1))).join(" | ")]);
}
