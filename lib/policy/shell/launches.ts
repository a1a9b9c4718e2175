import type { Effort } from "../effort";
import { findFlag } from "./arguments";
import { filledIn, findCommands } from "./find";
import { gitLaunches } from "./git";
import { interpreterLaunch } from "./interpreter";
import { appended, type Launch, named, supplied, valuesOf } from "./launch";
import { sedLaunches } from "./sed";
import type { Shell } from "./shell";
import type { Command, Word } from "./types";
import { DECODED, UNKNOWN } from "./unknown";

/** A setting that holds a command, as with ssh's `-o` and tar's `--checkpoint-action`. */
const SETS_COMMAND = /^(?:(?:proxy|local|remote)command[= ]|exec=)(.*)/is;

function* xargsLaunches(
  { args }: Command,
  rest: readonly Word[],
  effort: Effort,
  stdin = UNKNOWN,
): Generator<Launch> {
  const input = findFlag(args, "-a") ? UNKNOWN : stdin;
  const replace = findFlag(args, "-I", "-J", "-i");
  const lines = input.split(/[\n\0]/).filter((line) => line.trim() !== "");
  if (replace) {
    for (const line of lines.length > 0 ? lines : [""]) {
      yield {
        kind: "command",
        words: rest.map((word) => filledIn(word, replace.value || "{}", line.trim(), effort)),
        stdin: "",
      };
    }
    return;
  }
  const items = findFlag(args, "-0", "-d")
    ? lines
    : (input.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|[^\s"'\\])+/g) ?? []).map((item) =>
        item.replace(/\\(.)|["']/g, "$1"),
      );
  yield { kind: "command", words: [...rest, ...items.map(supplied)], stdin: "" };
}

/** What follows the user's name goes to that user's shell. */
function shellOfSu({ args, words }: Command): readonly Word[] {
  const first = args.operands.filter(({ text }) => text !== "-")[1];
  return first ? [named("sh"), ...words.slice(first.at)] : [];
}

function* wrapperLaunches(command: Command, stdin: string | undefined, effort: Effort): Generator<Launch> {
  const { program, args, words } = command;
  const { runs, inertWith = [], opensShell, noShellWith = [] } = args.program ?? {};
  if (runs?.as === "words" || findFlag(args, ...inertWith)) return;
  const rest = program === "su" ? shellOfSu(command) : words.slice(args.rest ?? words.length);
  const entry = findFlag(args, "--entrypoint")?.value;
  const image = args.operands.find(({ role }) => role !== "subcommand");
  if (entry && image) yield { kind: "command", words: [named(entry), ...words.slice(image.at + 1)] };
  else if (rest.length === 0) {
    const hasScript = args.flags.some(({ role }) => role === "script");
    const opens = opensShell === true || findFlag(args, ...(opensShell ?? []));
    const isQuiet = stdin === undefined && findFlag(args, "--help", "--version", ...noShellWith);
    if (opens && !hasScript && !isQuiet) yield { kind: "command", words: [named("sh")] };
    if (program === "parallel") yield { kind: "script", text: stdin ?? "" };
  } else if (program === "xargs") yield* xargsLaunches(command, rest, effort, stdin);
  else if (runs?.as !== "script" || (program === "watch" && findFlag(args, "-x")))
    yield { kind: "command", words: rest };
  else {
    const text = valuesOf(rest).join(" ");
    yield { kind: "script", text: program === "parallel" ? text.replace(/^::: (.*)| ::: /s, " $1 ") : text };
  }
}

/** A program that the reader does not know may hand any of its arguments, or its input, to a shell. */
function* guesses({ argv, args, computed }: Command, stdin: string | undefined): Generator<Launch> {
  const prose = new Set(args.flags.filter(({ role }) => role === "mention").map(({ at }) => at));
  const texts = argv.filter((_, at) => !prose.has(at)).map((value) => value.replace(/^--?[\w-]+=/, ""));
  for (const text of computed && stdin ? [...texts, stdin] : texts) {
    if (/\s/.test(text)) yield { kind: "script", text, standing: "guessed", stdin: "" };
  }
}

/** `docker container rm` is `docker rm`, and `docker image push` is `docker push`. */
function* shortForms({ args: { operands }, words }: Command): Generator<Launch> {
  const [group, verb] = operands;
  if (group?.role !== "subcommand" || !verb) return;
  if (group.text === "container" || (group.text === "image" && /^(?:push|pull|build|tag)$/.test(verb.text)))
    yield { kind: "command", words: words.toSpliced(group.at, 1), standing: "implied" };
}

/** `go run -exec x . a` runs `x`, and gives it the program that was built and then `a`. */
function* goLaunches({ args, argv }: Command): Generator<Launch> {
  const runner = findFlag(args, "-exec");
  const target = runner && args.operands.find(({ at }) => at > runner.at);
  if (!runner?.value) return;
  const rest = target ? argv.slice(target.at + 1) : [];
  yield { kind: "script", text: `${runner.value} ${UNKNOWN}${appended(rest)}` };
}

/** Everything that a command starts. */
export function* launchesOf(command: Command, stdin: string | undefined, shell: Shell): Generator<Launch> {
  const { program, args, words } = command;
  const splits = program === "env" ? findFlag(args, "-S") : undefined;
  if (splits) {
    const rest = appended(command.argv.slice(splits.at + 1));
    yield { kind: "script", text: `env ${splits.value?.replaceAll("\\_", " ")}${rest}` };
    return;
  }
  for (const { role, value } of args.flags) {
    if (role === "encoded") yield { kind: "code", text: DECODED };
    if (value !== undefined && (role === "script" || role === "code")) yield { kind: role, text: value };
    const proxy = role === "name" && value ? SETS_COMMAND.exec(value)?.[1] : undefined;
    if (proxy) yield { kind: "script", text: proxy, stdin: "" };
  }
  for (const { role, text } of args.operands)
    if (role === "script" || role === "code") yield { kind: role, text };

  if (program === "git" || program === "hub" || program.startsWith("git-")) yield* gitLaunches(command);
  if (program === "docker" || program === "podman") yield* shortForms(command);
  if (program === "sed") yield* sedLaunches(args, stdin);
  if (program === "go") yield* goLaunches(command);
  if (program === "find")
    for (const found of findCommands(words, shell.place.effort))
      yield { kind: "command", words: found, stdin: "" };
  const isForeignShell = program === "pwsh" || program === "powershell";
  if ((!args.program || isForeignShell) && command.standing !== "guessed") yield* guesses(command, stdin);
  // Many tools pass what follows `--` on to some other program.
  const passesOn = args.program?.moreValues ? command.argv.indexOf("--") : -1;
  if (passesOn !== -1) yield { kind: "command", words: words.slice(passesOn + 1), standing: "guessed" };
  const { runs, opensShell, mayRun } = args.program ?? {};
  const task = mayRun && args.operands.find(({ role }) => role !== "subcommand");
  if (task) yield { kind: "command", words: words.slice(task.at), standing: "implied" };
  if (runs?.as === "arguments") yield* [interpreterLaunch(command, stdin, shell) ?? []].flat();
  else if (runs || opensShell) yield* wrapperLaunches(command, stdin, shell.place.effort);
}
