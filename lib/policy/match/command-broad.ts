import { baseName, type Place } from "../paths";
import { readArguments } from "../shell/arguments";
import { namesOf, programName, programNamed } from "../shell/programs";
import { NOTHING_HIDDEN, viewOf } from "../shell/text";
import type { Command } from "../shell/types";
import { refuses, withSubcommandOf } from "./command-computed";
import { compileShape, wordsOf } from "./command-shape";
import { compileGlob, literalPrefix, type Matcher } from "./glob";

export type CommandTest = (command: Command, place: Place) => boolean;

/** The program that a pattern's first word names, whichever directory it gives. */
export function programGlob(word: string): string {
  return /^[^*?]/.test(baseName(word)) ? programName(word) : word.toLowerCase();
}

export function matchesAny(texts: readonly string[], matches: Matcher, { effort }: Place): boolean {
  for (const text of texts) {
    effort.scan(text);
    if (matches(text)) return true;
  }
  return false;
}

/** Whether a program's arguments may be a command, as those of any that the reader does not know. */
export const mayWrap = ({ args: { program }, standing }: Command): boolean =>
  (!program || program.mayWrap === true) && standing !== "guessed";

/** A pattern that starts with a wildcard names no program, so it sees nothing that is only mentioned. */
function compileFloating(glob: string, words: readonly string[]): CommandTest {
  const matchesText = compileGlob(glob);
  const flags = words.filter((word) => word[0] === "-").map(literalPrefix);
  // `*git push --force*` knows git's spellings as well as `git push --force*` does.
  const anchored = /^\*+ ?([a-z][\w.-]* .*)/.exec(glob)?.[1];
  const matchesAnchored = anchored === undefined ? undefined : compileBroad(anchored);
  return (command, place) => {
    if (matchesAnchored?.(command, place)) return true;
    if (command.standing === "guessed") return false;
    if (words.length === 1 && matchesText(command.program)) return true;
    return matchesAny(viewOf(command, { program: false, flags }).texts, matchesText, place);
  };
}

/** In `sudo rm -rf *` the command after the wrapper is a pattern of its own. */
function compileWrapped(words: readonly string[], rest: number): CommandTest {
  const matchesWrapper = compileShape(
    [...words.slice(0, rest), "*"],
    programNamed(programGlob(words[0] ?? "")),
  );
  const matchesInner = compileBroad(words.slice(rest).join(" "));
  const launches: CommandTest = ({ launched }, place) =>
    launched.some((inner) => matchesInner(inner, place) || launches(inner, place));
  return (command, place) => {
    const { args, argv, cwd } = command;
    return launches(command, place) && matchesWrapper({ args, argv, hidden: NOTHING_HIDDEN, cwd, place });
  };
}

/** Matches a command by what it would do, however it is spelled. */
export function compileBroad(glob: string): CommandTest {
  // In `git push*--force*` the flag is a word of its own.
  const words = wordsOf(glob.replace(/(?<=.)\*(?=--[a-z])/g, "* "));
  const name = programGlob(words[0] ?? "*");
  if (/^[*?]/.test(name)) return compileFloating(glob, words);

  const program = programNamed(name);
  const matchesText = compileGlob(glob);
  const matchesGlob = compileGlob(name);
  const matchesName = (it: string): boolean => namesOf(it).some(matchesGlob);
  const matchesShape = words.length > 1 ? compileShape(words, program) : () => true;
  const hasLiteralArgument = words.slice(1).some((word) => /[^*?]/.test(word));
  const own = readArguments(words.map(literalPrefix), program);
  const sight = { program: true, flags: own.flags.flatMap((flag) => flag.spellings) };
  const rest = /^[a-z]/i.test(words[own.rest ?? -1] ?? "") ? own.rest : undefined;
  // A lone word after the wrapper is matched as an operand, so that it stays the whole subject.
  const matchesWrapped =
    rest !== undefined && rest < words.length - 1 ? compileWrapped(words, rest) : undefined;

  /** Reads words as if the pattern's program had received them. */
  const matchesAsProgram = (argv: readonly string[], { cwd }: Command, place: Place): boolean => {
    place.effort.spend(2 * argv.length);
    const args = readArguments(argv, program);
    if (matchesShape({ args, argv, hidden: NOTHING_HIDDEN, cwd, place })) return true;
    return matchesAny([argv.with(0, literalPrefix(name)).join(" ")], matchesText, place);
  };

  return (command, place) => {
    if (command.standing === "guessed" && !hasLiteralArgument) return false;
    const { args, argv, cwd } = command;
    const { hidden, texts } = viewOf(command, sight);
    place.effort.spend(argv.length >> 2);
    if (matchesAny(texts, matchesText, place)) return true;
    if (matchesName(command.program)) {
      if (matchesShape({ args, argv, hidden, cwd, place }) || matchesWrapped?.(command, place)) return true;
      const completed = withSubcommandOf(own, args, argv);
      if (completed && matchesAsProgram(completed, command, place)) return true;
    }
    if (!hasLiteralArgument) return false;
    if (command.computed && !refuses(program, argv) && matchesAsProgram(argv, command, place)) return true;
    const startsCommand = (word: string, at: number): boolean =>
      at > 0 && matchesName(programName(word)) && matchesAsProgram(argv.slice(at), command, place);
    return mayWrap(command) && argv.some(startsCommand);
  };
}
