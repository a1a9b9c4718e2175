import type { Arguments, Operand } from "../shell/arguments";
import type { Program } from "../shell/programs/program";
import { hasUnknown, replaceUnknown } from "../shell/unknown";
import { compileGlob } from "./glob";

/** The word in the place of a subcommand, if only running the line would reveal it. */
export function computedSubcommand({ program, operands }: Arguments): Operand | undefined {
  if (!program?.subcommands && !program?.moreValues) return undefined;
  const first = operands[operands.findLastIndex(({ role }) => role === "subcommand") + 1];
  return first && hasUnknown(first.text) ? first : undefined;
}

/**
 * The command with the pattern's subcommand in place of its computed one. As with a computed name, the
 * pattern must have another literal argument: `git "$CMD" -f` may be `git push --force*`, but a bare
 * `git "$CMD"` is not taken for every pattern about git.
 */
export function withSubcommandOf(
  pattern: Arguments,
  args: Arguments,
  argv: readonly string[],
): readonly string[] | undefined {
  const computed = computedSubcommand(args);
  if (!computed) return undefined;
  const position = args.operands.indexOf(computed);
  const [meant, ...others] = pattern.operands.slice(position);
  if (!meant || (position > 0 && meant.role !== "subcommand")) return undefined;
  const name = meant.text;
  const saysMore = pattern.flags.length > 0 || others.some(({ text }) => text !== "");
  const fits = /^[a-z]/i.test(name) && compileGlob(replaceUnknown(computed.text, "*"))(name);
  return saysMore && fits ? argv.with(computed.at, name) : undefined;
}

/** Whether the program would stop at the first word, as `rm` does in `"$PYTHON" -m pytest -rf`. */
export function refuses(program: Program | undefined, [, first = ""]: readonly string[]): boolean {
  const letter = /^-([a-z])/i.exec(first)?.[1];
  return letter !== undefined && program?.onlyLetters?.includes(letter) === false;
}
