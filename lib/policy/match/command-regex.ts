import { programName } from "../shell/programs";
import { BLIND, chainTexts, narrowTexts, type Sight, viewOf } from "../shell/text";
import type { Command } from "../shell/types";
import { type CommandTest, compileBroad, matchesAny, mayWrap } from "./command-broad";
import type { Pattern } from "./field";
import { compileRegex } from "./pattern";
import { globsOf } from "./regex-globs";

const NAMED: Sight = { program: true, flags: [] };

/** Leaves an expression alone if an escape or a class could hide a bracket. */
function withoutGroups(expression: string): string {
  if (/\\[()Q]|\[[^\]]*[()]|\[\^?\]|\\\]|\[:/.test(expression)) return expression;
  const flatter = expression.replace(/\([^()]*\)/g, "");
  return flatter === expression ? expression : withoutGroups(flatter);
}

/** The name that every match plainly starts with. Keying by it spares other commands from loading RE2. */
export function regexPrefix(expression: string): string {
  const hasAlternatives = withoutGroups(expression).replace(/\\./gs, "").includes("|");
  return hasAlternatives ? "" : (/^\^?((?:[\w-](?![*?{]))*)/.exec(expression)?.[1] ?? "");
}

/** The command without the options that stand before its subcommand, if there are any. */
function withoutGlobalOptions(command: Command): string[] {
  const { program, args, argv } = command;
  const first = args.operands.find(({ optional }) => !optional);
  const isSubcommand = first?.role === "subcommand" || args.program?.moreValues || args.program?.subcommands;
  if (!first || first.at === 1 || !isSubcommand) return [];
  const { hidden } = viewOf(command, NAMED);
  return [[program, ...argv.filter((_, at) => at >= first.at && !hidden.has(at))].join(" ")];
}

/** An expression sees a command's text. Only one that globs can stand for also knows how flags are spelled. */
export function regexPattern(expression: string): Pattern {
  const matches = compileRegex(expression);
  const prefix = regexPrefix(expression);
  const hasArguments = prefix !== "" && / |\\s/.test(expression);
  let globs: CommandTest[] | undefined;
  return {
    restricts({ command, chain }, { place }) {
      if ((chain?.guessed || command?.standing === "guessed") && !hasArguments) return false;
      if (!command) return chain?.kind === "pipeline" && matchesAny(chainTexts(chain), matches, place);
      const { program, argv } = command;
      if (matchesAny(viewOf(command, prefix === program ? NAMED : BLIND).texts, matches, place)) return true;
      if (prefix === program && matchesAny(withoutGlobalOptions(command), matches, place)) return true;
      globs ??= globsOf(expression).map(compileBroad);
      if (globs.some((matchesGlob) => matchesGlob(command, place))) return true;
      const startsCommand = (word: string, at: number): boolean =>
        at > 0 &&
        at < argv.length - 1 &&
        programName(word).startsWith(prefix) &&
        matchesAny([[programName(word), ...argv.slice(at + 1)].join(" ")], matches, place);
      return hasArguments && mayWrap(command) && argv.some(startsCommand);
    },
    grants: ({ command }, { place }) =>
      command !== undefined && matchesAny(narrowTexts(command), matches, place),
  };
}
