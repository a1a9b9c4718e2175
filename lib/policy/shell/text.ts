import { quoteWord } from "./quote";
import type { Chain, Command, View, Word } from "./types";

/** Takes the place of words that a command only mentions. */
const MENTIONED = "…";

/** Which mentioned words a pattern may see: those of the program and the flags that it names. */
export interface Sight {
  program: boolean;
  flags: readonly string[];
}

export const BLIND: Sight = { program: false, flags: [] };

export const NOTHING_HIDDEN: ReadonlySet<number> = new Set();

function typedText({ assignments, words }: Command, spell: (word: Word) => string): string {
  const typed: string[] = [];
  for (const word of assignments) typed.push(spell(word));
  for (const word of words) if (word.source !== "") typed.push(spell(word));
  return typed.join(" ");
}

/** What granting patterns see: the command as written apart from its spacing, and then with canonical quoting. */
export function narrowTexts(command: Command): readonly string[] {
  if (command.wording.narrow) return command.wording.narrow;
  const written = typedText(command, (word) => word.source);
  const isQuoted = written.includes('"') || written.includes("'") || written.includes("\\");
  const canonical = isQuoted
    ? typedText(command, (word) => (word.literal ? quoteWord(word.value) : word.source))
    : written;
  command.wording.narrow = canonical === written ? [written] : [written, canonical];
  return command.wording.narrow;
}

export const writtenText = (command: Command): string => narrowTexts(command)[0] ?? "";

function mentions({ args, launched, words }: Command, sight: Sight): ReadonlySet<number> {
  let hidden: Set<number> | undefined;
  const hide = (at: number): void => {
    hidden = (hidden ?? new Set()).add(at);
  };
  // What a command launches takes the place of the words that it was made from.
  const isReplaced = (role: string | undefined): boolean =>
    !sight.program && role === "script" && launched.length > 0;
  const onlyMentions = !sight.program && args.program?.operands?.at(-1) === "mention";
  for (const { role, at, spellings } of args.flags) {
    const isNamed = spellings.some((spelling) => sight.flags.includes(spelling));
    if (onlyMentions || isReplaced(role) || (role === "mention" && !isNamed)) hide(at);
  }
  if (sight.program) return hidden ?? NOTHING_HIDDEN;
  for (const { role, at } of args.operands) if (role === "mention" || isReplaced(role)) hide(at);
  for (let at = args.rest ?? words.length; launched.length > 0 && at < words.length; at++) hide(at);
  return hidden ?? NOTHING_HIDDEN;
}

function viewWithout(command: Command, hidden: ReadonlySet<number>, launched: readonly Command[]): View {
  const { words, assignments, program, redirections } = command;
  const ending =
    launched.length > 0 ? ` ${launched.map((inner) => viewOf(inner, BLIND).texts[0]).join("; ")}` : "";
  const argumentText = (key: "value" | "source"): string => {
    const shown = [""];
    for (let at = 1; at < words.length; at++) {
      if (!hidden.has(at)) shown.push(words[at]?.[key] ?? "");
      else if (ending === "") shown.push(MENTIONED);
    }
    return shown.join(" ") + ending;
  };
  const name = words[0]?.value ?? "";
  const rest = argumentText("value");
  const texts = [program + rest];
  if (name !== program) texts.push(name + rest, name.replace(/^\.\//, "") + rest);
  if (redirections !== "") texts.push(program + rest + redirections);
  if (words.some((word) => !word.literal)) texts.push(program + argumentText("source"));
  // A value with a space in it is a message, or else a command that is found in its own right.
  for (const { value } of assignments)
    texts.push(`${value.replace(/=.*\s.*/s, `=${MENTIONED}`)} ${texts[0]}`.trimEnd());
  return { hidden, texts };
}

/** The command with nothing hidden. */
export function wholeView(command: Command): View {
  command.wording.whole ??= viewWithout(command, NOTHING_HIDDEN, []);
  return command.wording.whole;
}

export function viewOf(command: Command, sight: Sight): View {
  const slot = sight.program ? "named" : "blind";
  const isPlainSight = sight.flags.length === 0 || !command.args.flags.some(({ role }) => role === "mention");
  const known = isPlainSight ? command.texts[slot] : undefined;
  if (known) return known;
  const hidden = mentions(command, sight);
  const view =
    hidden.size === 0
      ? wholeView(command)
      : viewWithout(command, hidden, sight.program ? [] : command.launched);
  if (isPlainSight) command.texts[slot] = view;
  return view;
}

/** The program's own name and the words that it receives. */
export const plainText = (command: Command): string => wholeView(command).texts[0] ?? "";

/** A pipeline with its spacing normalised: by what each stage starts, and by what that in turn runs. */
export function chainTexts(chain: Chain): readonly string[] {
  const spell = (pick: (stage: readonly Command[]) => Command | undefined): string =>
    chain.stages
      .map(pick)
      .map((command) => (command && viewOf(command, BLIND).texts[0]) ?? "")
      // A bar within a word joins no stages.
      .map((text) => text.replaceAll("|", MENTIONED))
      .join(" | ");
  chain.texts ??= [
    ...new Set([
      spell((stage) => stage.findLast(({ wrapper }) => !wrapper) ?? stage[0]),
      // What a shell reads from the pipe is its last command, and has no name.
      spell((stage) => stage.findLast(({ computed }) => !computed) ?? stage.at(-1)),
    ]),
  ];
  return chain.texts;
}
