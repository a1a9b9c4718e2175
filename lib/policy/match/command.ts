import type { Probe } from "../key-index";
import { baseName, type Place } from "../paths";
import { readArguments } from "../shell/arguments";
import { programName, programNamed, versionsOf } from "../shell/programs";
import { BLIND, broadTexts, chainTexts, mentions, narrowTexts } from "../shell/text";
import type { Chain, Command } from "../shell/types";
import { replaceUnknown } from "../shell/unknown";
import { compileShape, wordsOf } from "./command-shape";
import type { Field, Pattern } from "./field";
import { compileGlob, hasWildcard, literalPrefix, type Matcher } from "./glob";
import { compileRegex, regexOf } from "./pattern";

type CommandTest = (command: Command, place: Place) => boolean;

const NOTHING_HIDDEN = new Set<number>();
const SEPARATORS: Record<Chain["kind"], RegExp> = { pipeline: / \| /, line: /&&|\|\||;/ };
/** Keys and probes are cut here, so that a long command costs the index nothing. */
const KEY_LENGTH = 200;

const normalise = (glob: string): string =>
  glob
    .replace(/\s+/g, " ")
    .replace(/ ?(?<!\|)\|&?(?!\|) ?/g, " | ")
    .trim();

/** The program that a pattern's first word names, whichever directory it gives. */
function programGlob(word: string): string {
  return /^[^*?]/.test(baseName(word)) ? programName(word) : word.toLowerCase();
}

const namesOf = (program: string): string[] => (programNamed(program) ? versionsOf(program) : [program]);

function matchesAny(texts: readonly string[], matches: Matcher, place: Place): boolean {
  return texts.some((text) => {
    place.effort.scan(text);
    return matches(text);
  });
}

/** Whether the arguments of a program that the reader does not know may be a command. */
const mayWrap = ({ args, standing }: Command): boolean => !args.program && standing !== "guessed";

function compileBroadGlob(glob: string): CommandTest {
  const words = wordsOf(glob);
  const name = programGlob(words[0] ?? "*");
  const program = programNamed(name);
  const matchesText = compileGlob(glob);
  const matchesGlob = compileGlob(name);
  const matchesName = (it: string): boolean => namesOf(it).some(matchesGlob);
  const matchesShape = words.length > 1 ? compileShape(words, program) : () => true;
  const namesProgram = !/^[*?]/.test(name);
  const hasLiteralArgument = namesProgram && words.slice(1).some((word) => /[^*?]/.test(word));
  const flags = readArguments(words.map(literalPrefix), program).flags.flatMap((flag) => flag.spellings);
  const sight = { operands: namesProgram, flags: namesProgram ? flags : [] };

  /** Reads words as if the pattern's program had received them. */
  const matchesAsProgram = (values: string[], { cwd }: Command, place: Place): boolean => {
    place.effort.spend(values.length);
    const args = readArguments(values, program);
    if (matchesShape({ args, words: values, hidden: NOTHING_HIDDEN, cwd, place })) return true;
    return matchesAny([[literalPrefix(name), ...values.slice(1)].join(" ")], matchesText, place);
  };

  return (command, place) => {
    if (command.standing === "guessed" && !hasLiteralArgument) return false;
    const { args, cwd } = command;
    const hidden = mentions(command, sight);
    const values = command.words.map((word) => word.value);
    place.effort.spend(1 + (values.length >> 2));
    if (matchesAny(broadTexts(command, hidden), matchesText, place)) return true;
    // A pattern such as `* --force` says nothing of where a program's flags end, so only its text counts.
    const named = (namesProgram || words.length === 1) && matchesName(command.program);
    if (named && matchesShape({ args, words: values, hidden, cwd, place })) return true;
    if (!hasLiteralArgument) return false;
    if (command.computed && matchesAsProgram(values, command, place)) return true;
    const startsCommand = (value: string, at: number): boolean =>
      at > 0 && matchesName(programName(value)) && matchesAsProgram(values.slice(at), command, place);
    return mayWrap(command) && values.some(startsCommand);
  };
}

/** `curl * | sh` matches when its stages match some of a pipeline's, in order. */
function compileStages(glob: string, kind: Chain["kind"]): (chain: Chain, place: Place) => boolean {
  const stages = stagesOf(glob, kind).map(compileBroadGlob);
  return (chain, place) => {
    let next = 0;
    for (const commands of stages.length > 1 ? chain.stages : []) {
      if (commands.some((command) => stages[next]?.(command, place)) && ++next === stages.length) return true;
    }
    return false;
  };
}

const stagesOf = (glob: string, kind: Chain["kind"]): string[] =>
  ` ${glob} `.split(SEPARATORS[kind]).map((stage) => stage.trim() || "*");

/** `sudo systemctl restart *` grants the `systemctl` that it spells out, where `sudo *` grants only `sudo`. */
function compileSpelledOut(glob: string, matchesWrapper: Matcher): CommandTest {
  const words = glob.split(" ");
  const tails = words
    .map((_, at) => words.slice(at).join(" "))
    .filter((tail, at) => at > 0 && /^["']?[\w./]/.test(tail))
    .map((tail) => compileGlob(tail.replace(/^(["'])(.*)\1$/, "$2")));
  return (command, place) => {
    if (!command.wrapper || !tails.some((tail) => matchesAny(narrowTexts(command), tail, place)))
      return false;
    for (let outer: Command | undefined = command.wrapper; outer; outer = outer.wrapper) {
      if (matchesAny(narrowTexts(outer), matchesWrapper, place)) return true;
    }
    return false;
  };
}

function globPattern(pattern: string): Pattern {
  const glob = normalise(pattern);
  const matchesWritten = compileGlob(pattern.trim());
  const matchesText = compileGlob(glob);
  const spansLine = SEPARATORS.line.test(glob);
  let broad: CommandTest | undefined;
  let spelledOut: CommandTest | undefined;
  const staged: Partial<Record<Chain["kind"], ReturnType<typeof compileStages>>> = {};
  return {
    restricts({ command, chain }, { place }) {
      if (command) {
        broad ??= compileBroadGlob(glob);
        return broad(command, place);
      }
      if (!chain || (chain.kind === "line" && !spansLine)) return false;
      const matchesStages = staged[chain.kind] ?? compileStages(glob, chain.kind);
      staged[chain.kind] = matchesStages;
      const matchesWhole = chain.kind === "line" ? matchesWritten : matchesText;
      return matchesAny(chainTexts(chain), matchesWhole, place) || matchesStages(chain, place);
    },
    grants({ command }, { place }) {
      if (!command) return false;
      spelledOut ??= compileSpelledOut(glob, matchesWritten);
      return matchesAny(narrowTexts(command), matchesWritten, place) || spelledOut(command, place);
    },
  };
}

function regexPattern(expression: string): Pattern {
  const matches = compileRegex(expression);
  const named = /^\^?([\w-]+)/.exec(expression)?.[1];
  return {
    restricts({ command, chain }, { place }) {
      if (!command) return chain?.kind === "pipeline" && matchesAny(chainTexts(chain), matches, place);
      const hidden = mentions(command, named === command.program ? { operands: true, flags: [] } : BLIND);
      return command.standing !== "guessed" && matchesAny(broadTexts(command, hidden), matches, place);
    },
    grants: ({ command }, { place }) =>
      command !== undefined && matchesAny(narrowTexts(command), matches, place),
  };
}

const keyOf = (text: string): string => `c${text.slice(0, KEY_LENGTH).toLowerCase()}`;

/** The program, and the start of its subcommand where the pattern has one. */
function stageKeys(glob: string): string[] {
  const [first = "", second = ""] = glob.split(" ");
  if (/["']/.test(first)) return ["c"];
  const subcommand = /^[a-z\d][\w:.-]*/i.exec(second)?.[0] ?? "";
  return [first, programGlob(first)].map((name) =>
    keyOf(hasWildcard(name) ? literalPrefix(name) : `${name} ${subcommand}`),
  );
}

function probeCommand(command: Command, probe: Probe): void {
  if (command.computed) probe.extensionsOf("c");
  const names = namesOf(command.program);
  for (const text of [...broadTexts(command, NOTHING_HIDDEN), ...narrowTexts(command), ...names]) {
    probe.prefixesOf(keyOf(`${text} `));
  }
  for (const { spellings } of command.args.operands) {
    for (const name of names) {
      for (const spelling of spellings) probe.prefixesOf(keyOf(`${name} ${replaceUnknown(spelling, "")}`));
    }
  }
  for (const { value } of mayWrap(command) ? command.words.slice(1) : []) {
    for (const name of namesOf(programName(value))) {
      probe.prefixesOf(keyOf(`${name} `));
      probe.extensionsOf(keyOf(`${name} `));
    }
  }
  for (let outer = command.wrapper; outer; outer = outer.wrapper) {
    for (const text of narrowTexts(outer)) probe.prefixesOf(keyOf(`${text} `));
  }
}

export const commandField: Field = {
  compile(pattern) {
    const expression = regexOf(pattern);
    return expression === undefined ? globPattern(pattern) : regexPattern(expression);
  },

  keys(pattern) {
    if (regexOf(pattern) !== undefined) return ["c"];
    const glob = normalise(pattern);
    if (SEPARATORS.line.test(glob)) return ["l", "c"];
    return [pattern.trim(), stagesOf(glob, "pipeline")[0] ?? ""].flatMap(stageKeys);
  },

  probe({ command, chain }, _, probe) {
    if (command) probeCommand(command, probe);
    else if (chain?.kind === "line") probe.prefixesOf("l");
    else if (chain) {
      for (const text of chainTexts(chain)) probe.prefixesOf(keyOf(text));
      for (const stage of chain.stages) for (const member of stage) probeCommand(member, probe);
    }
  },
};
