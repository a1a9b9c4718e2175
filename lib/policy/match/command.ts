import type { Action } from "../action";
import type { Place } from "../paths";
import { chainTexts, narrowTexts } from "../shell/text";
import type { Chain, Command } from "../shell/types";
import { type CommandTest, compileBroad, matchesAny } from "./command-broad";
import { commandKey, commandKeys, probeCommand, probeText } from "./command-keys";
import { regexPattern, regexPrefix } from "./command-regex";
import type { Field, Pattern, Scene } from "./field";
import { compileGlob, literalPrefix, type Matcher } from "./glob";
import { regexOf } from "./pattern";
import { globsOf } from "./regex-globs";

const SEPARATORS: Record<Chain["kind"], RegExp> = { pipeline: / \| /, line: /&&|\|\||;/ };

const normalise = (glob: string): string =>
  glob
    .replace(/\s+/g, " ")
    .replace(/ ?(?<!\|)\|&?(?!\|) ?/g, " | ")
    .trim();

const stagesOf = (glob: string, kind: Chain["kind"]): string[] =>
  ` ${glob} `.split(SEPARATORS[kind]).map((stage) => stage.trim() || "*");

/** `curl * | sh` matches when its stages match some of a chain's, in order. */
function followStages(stages: readonly CommandTest[], chain: Chain, place: Place): boolean {
  let next = 0;
  for (const commands of stages.length > 1 ? chain.stages : []) {
    if (commands.some((command) => stages[next]?.(command, place)) && ++next === stages.length) return true;
  }
  return false;
}

/**
 * One command holds a pipeline within one word, as `python -c` may, or around a `|` that is a word of its own,
 * which an unknown wrapper may hand to a shell. `curl 'a | sh'` holds none of curl's.
 */
function compileForCommand(glob: string): CommandTest {
  const matches = compileBroad(glob);
  if (!SEPARATORS.pipeline.test(glob.replace(/'[^']*'|"[^"]*"/g, ""))) return matches;
  const matchesWord = compileGlob(glob);
  return (command, place) =>
    matches(command, place) && (command.argv.includes("|") || matchesAny(command.argv, matchesWord, place));
}

/** The commands that a pattern spells out after its first word: each tail of it, and each word alone. */
function spelledOutIn(glob: string): Matcher[] {
  return [...glob.matchAll(/(?<=[ ="'])[\w./][^ "']*/g)]
    .flatMap(({ 0: word, index }) => [word, glob.slice(index), glob.slice(index).replace(/["'].*/, "")])
    .map((tail) => compileGlob(tail));
}

/** Each way of matching is built when it is first needed, as most patterns only ever need one. */
class GlobPattern implements Pattern {
  readonly #glob: string;
  readonly #matchesWritten: Matcher;
  #broad: CommandTest | undefined;
  #spelledOut: Matcher[] | undefined;
  #chains: Partial<Record<Chain["kind"], { whole: Matcher; stages: CommandTest[] }>> = {};

  constructor(pattern: string) {
    this.#glob = normalise(pattern);
    this.#matchesWritten = compileGlob(pattern.trim());
  }

  restricts({ command, chain }: Action, { place }: Scene): boolean {
    if (chain) return this.#restrictsChain(chain, place);
    this.#broad ??= compileForCommand(this.#glob);
    return command !== undefined && this.#broad(command, place);
  }

  #restrictsChain(chain: Chain, place: Place): boolean {
    const { kind } = chain;
    if (kind === "line" && !SEPARATORS.line.test(this.#glob)) return false;
    if (chain.guessed && literalPrefix(this.#glob) === "") return false;
    this.#chains[kind] ??= {
      whole: kind === "line" ? this.#matchesWritten : compileGlob(this.#glob),
      stages: stagesOf(this.#glob, kind).map(compileBroad),
    };
    const { whole, stages } = this.#chains[kind];
    return matchesAny(chainTexts(chain), whole, place) || followStages(stages, chain, place);
  }

  /** `sudo systemctl restart *` also grants the `systemctl` that it spells out. `sudo *` grants only `sudo`. */
  grants({ command }: Action, { place }: Scene): boolean {
    const isWritten = (it: Command, matches = this.#matchesWritten): boolean =>
      matchesAny(narrowTexts(it), matches, place);
    if (!command) return false;
    if (isWritten(command)) return true;
    for (let outer = command.wrapper; outer; outer = outer.wrapper) {
      if (!isWritten(outer)) continue;
      this.#spelledOut ??= spelledOutIn(this.#glob);
      return this.#spelledOut.some((matches) => isWritten(command, matches));
    }
    return false;
  }
}

export const commandField: Field = {
  compile(pattern) {
    const expression = regexOf(pattern);
    return expression === undefined ? new GlobPattern(pattern) : regexPattern(expression);
  },

  keys(pattern) {
    const expression = regexOf(pattern);
    if (expression !== undefined)
      return [commandKey(regexPrefix(expression)), ...globsOf(expression).flatMap(commandKeys)];
    const glob = normalise(pattern);
    if (SEPARATORS.line.test(glob)) return [["line", ""], commandKey("")];
    return [pattern.trim(), stagesOf(glob, "pipeline")[0] ?? ""].flatMap(commandKeys);
  },

  probe({ command, chain }, _, probe) {
    if (!probe.index.command) return;
    if (command) probeCommand(command, probe);
    else if (chain?.kind === "line") probe.prefixesOf("line", "");
    else if (chain) {
      for (const text of chainTexts(chain)) probeText(text, probe);
      for (const stage of chain.stages) for (const member of stage) probeCommand(member, probe);
    }
  },
};
