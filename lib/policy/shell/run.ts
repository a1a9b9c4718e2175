import { baseName } from "../paths";
import { readArguments } from "./arguments";
import { BUILTINS } from "./builtins";
import { codeSignal, nameSignal, originSignal } from "./classifier";
import { forgetInput } from "./descriptors";
import { directoryOf, filesOf } from "./files";
import { appended, type Launch } from "./launch";
import { launchesOf } from "./launches";
import { outputOf } from "./output";
import { programName, programNamed } from "./programs";
import type { Program } from "./programs/program";
import { CWD, POSITIONAL, UNKNOWN_VALUE, type Value } from "./scope";
import type { Context, Shell } from "./shell";
import type { Command, FileUse, Standing, Word, Wording } from "./types";
import { hasUnknown, UNKNOWN, uncertain } from "./unknown";
import { ASSIGNMENT, runValue } from "./variables";
import { isWild } from "./wildcards";

/** A simple command after expansion. */
export interface Invocation {
  assignments: readonly Word[];
  words: readonly Word[];
  redirections: string;
  cwd: string | undefined;
}

/** What judging one command costs, next to reading one word. */
const COMMAND_STEPS = 25;
/** What these start runs in the shell itself, and can change its variables and directory. */
const STAYS_IN_SHELL = ["eval", "source", ".", "command", "builtin", "time", "trap"];
/** A function's body is followed with its arguments, so the call itself does nothing with them. */
const FUNCTION: Program = { operands: ["mention"] };
const CERTAINTY: readonly Standing[] = ["guessed", "implied", "certain"];

function check(look: () => string | undefined, { standing }: Context, { reading }: Shell): void {
  if (standing !== "guessed") reading.checks.push(look);
}

/** `$SUDO tee file` writes the file if the variable is empty, and if it is `sudo`. */
function filesBehind(words: readonly Word[], cwd: string | undefined, shell: Shell): FileUse[] {
  const rest = words.slice(1);
  const program = programName(rest[0]?.value ?? "");
  const values = rest.map(({ value }) => value);
  return filesOf(program, readArguments(values, programNamed(program)), rest, cwd, shell);
}

const areAlike = (some: readonly Word[], others: readonly Word[]): boolean =>
  some.length === others.length &&
  some.every(({ value, source, literal }, at) => {
    const other = others[at];
    return value === other?.value && source === other.source && literal === other.literal;
  });

/** Taken from the last command of that name if it was the same, as it is when only the directory differs. */
function wordingOf(
  { assignments, words, redirections }: Invocation,
  { standing }: Context,
  shell: Shell,
): Wording {
  const name = words[0]?.value ?? "";
  const defined = shell.functions.has(name) && !shell.scope.get(`${name}()`).includes(UNKNOWN_VALUE);
  const last = defined ? undefined : shell.lastNamed.get(name);
  if (
    last?.standing === standing &&
    last.redirections === redirections &&
    last.args.program !== FUNCTION &&
    areAlike(last.words, words) &&
    areAlike(last.assignments, assignments)
  ) {
    return last.wording;
  }
  const argv = words.map(({ value }) => value);
  const program = programName(name);
  const args = readArguments(argv, programNamed(program) ?? (defined ? FUNCTION : undefined));
  return { words, argv, program, computed: hasUnknown(program) || isWild(program), args };
}

function describe(invocation: Invocation, context: Context, shell: Shell): Command {
  const { assignments, redirections, cwd } = invocation;
  const { wrapper, standing } = context;
  const wording = wordingOf(invocation, context, shell);
  const { words, argv, program, computed, args } = wording;
  shell.place.effort.spend(COMMAND_STEPS + 2 * (words.length + args.flags.length));
  const files = standing === "guessed" ? [] : filesOf(program, args, words, cwd, shell);
  return {
    words,
    argv,
    launched: [],
    wording,
    texts: {},
    program,
    computed,
    args,
    assignments,
    redirections,
    cwd,
    files: computed && standing !== "guessed" ? files.concat(filesBehind(words, cwd, shell)) : files,
    wrapper,
    standing,
  };
}

function runLaunch(launch: Launch, command: Command, outer: Context, shell: Shell): string {
  if (launch.kind === "code") {
    check(() => codeSignal(launch.text, command.program), outer, shell);
    return UNKNOWN;
  }
  if (launch.kind === "interactive") {
    const { args } = command;
    command.args = { ...args, flags: [...args.flags, { spellings: ["--interactive"], at: 0 }] };
    return UNKNOWN;
  }
  const standing = CERTAINTY.find((it) => it === outer.standing || it === launch.standing) ?? outer.standing;
  const context: Context = { stdin: launch.stdin ?? outer.stdin, wrapper: command, standing };
  if (!STAYS_IN_SHELL.includes(command.program)) forgetInput(shell.scope);
  const cwd = directoryOf(command.args, command.cwd);
  if (cwd !== command.cwd) shell.scope.set(CWD, [[cwd ?? ""]]);
  if (launch.kind === "script") {
    check(() => originSignal(launch.text), context, shell);
    const parameters: [string, Value][] = launch.parameters ? [[POSITIONAL, launch.parameters]] : [];
    return shell.scope.using(parameters, () => shell.runScript(launch.text, context));
  }
  // Wrappers such as env and sudo take assignments before the name.
  const start = launch.words.findIndex(({ value }) => !/^[^=/]+=/.test(value));
  if (start === -1) return UNKNOWN;
  const invocation = {
    assignments: launch.words.slice(0, start),
    words: launch.words.slice(start),
    redirections: "",
    cwd,
  };
  return shell.place.effort.nested(() => runCommand(invocation, context, shell)) ?? UNKNOWN;
}

function runLaunches(command: Command, context: Context, shell: Shell): string[] {
  const { scope } = shell;
  const outputs: string[] = [];
  for (const launch of launchesOf(command, context.stdin, shell)) {
    const run = (): void => {
      const output = runLaunch(launch, command, context, shell);
      if (!("standing" in launch && launch.standing)) outputs.push(output);
    };
    if (command.program === "trap") {
      scope.keepHistory();
      shell.traps.push(run);
    }
    if (!STAYS_IN_SHELL.includes(command.program)) scope.isolated(run);
    else if (/^(?:eval|builtin|command)$/.test(command.words[0]?.value ?? "")) run();
    else scope.maybe(run);
  }
  if (command.computed || command.program === "source" || command.program === ".") scope.doubt();
  return outputs;
}

/** Follows an alias or a function that the line defined. Either may have been skipped or removed since. */
function runDefinitions({ argv }: Command, context: Context, shell: Shell): string | undefined {
  const [name = ""] = argv;
  const { aliases, functions, scope } = shell;
  const alias = aliases.get(name);
  const definitions = functions.get(name);
  if (alias === undefined && !definitions) return undefined;
  let output = UNKNOWN;
  // While it runs, its name means the program again, which also ends any recursion.
  aliases.delete(name);
  functions.delete(name);
  scope.maybe(() => {
    if (alias !== undefined) output += uncertain(shell.runScript(alias + appended(argv.slice(1)), context));
    for (const definition of definitions ?? []) {
      output += uncertain(scope.using([[POSITIONAL, argv]], () => shell.runFunction(definition, context)));
    }
  });
  if (alias !== undefined && !aliases.has(name)) aliases.set(name, alias);
  if (definitions) functions.set(name, new Set([...definitions, ...(functions.get(name) ?? [])]));
  return output;
}

/** Records a command, and follows it into whatever it runs. Returns what it prints. */
export function runCommand(invocation: Invocation, context: Context, shell: Shell): string | undefined {
  const command = describe(invocation, context, shell);
  const name = command.words[0]?.value ?? "";
  shell.reading.commands.push(command);
  shell.lastNamed.set(name, command);
  if (command.standing === "certain") command.wrapper?.launched.push(command);
  const content = name.includes("/") ? shell.contents.get(baseName(name)) : undefined;
  check(() => nameSignal(command) ?? originSignal(content ?? ""), context, shell);

  const environment = command.assignments.flatMap(({ value }): [string, Value][] => {
    const [, variable, text = ""] = ASSIGNMENT.exec(value) ?? [];
    return variable === undefined ? [] : [[variable, [text]]];
  });
  return shell.scope.using(environment, () => {
    for (const [variable, value] of environment) runValue(variable, value, context, shell);
    const defined = runDefinitions(command, context, shell);
    const builtin = BUILTINS.get(name);
    if (builtin && defined !== undefined) shell.scope.maybe(() => builtin(command, context, shell));
    else builtin?.(command, context, shell);
    const outputs = runLaunches(command, context, shell);
    const own = outputOf(command, context.stdin, shell);
    if (defined !== undefined) return defined + uncertain(own ?? "");
    if (outputs.length === 0) return own;
    const onlyWraps = outputs.length === 1 && command.args.rest !== undefined && command.program !== "xargs";
    return onlyWraps ? outputs[0] : (own ?? "") + uncertain(outputs.join("\n"));
  });
}
