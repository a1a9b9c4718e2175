import { findFlag } from "./arguments";
import { type Launch, named } from "./launch";
import { contentOf } from "./output";
import { interpreterNamed } from "./programs";
import type { Shell } from "./shell";
import type { Command } from "./types";
import { UNKNOWN } from "./unknown";

/** A file that cannot be seen into still counts as a command, so `bash deploy.sh` is `deploy.sh`. */
const scriptFile = ({ words, args }: Command): Launch => ({
  kind: "command",
  words: words.slice(args.rest),
  standing: "implied",
});

function shellLaunch(command: Command, stdin: string | undefined, shell: Shell): Launch | undefined {
  const { program, args, argv } = command;
  const rest = argv.slice(args.rest ?? argv.length);
  const [first, ...others] = rest;
  const inline = findFlag(args, "-c");
  if (inline)
    return {
      kind: "script",
      text: inline.value ?? first ?? "",
      parameters: others.length > 0 ? others : [program],
    };
  const onlyChecks = findFlag(args, "-n") && !argv.some((word) => word[0] === "+");
  if (onlyChecks) return undefined;

  const file = findFlag(args, "-s") ? undefined : first;
  const text = file === undefined ? stdin : contentOf(file, stdin, shell);
  if (text === undefined) return { kind: "interactive" };
  if (text === UNKNOWN && file !== undefined) return scriptFile(command);
  // A file that is sourced without arguments shares those of the shell.
  const shares = !interpreterNamed(program) && others.length === 0;
  return {
    kind: "script",
    text,
    stdin: "",
    parameters: shares ? undefined : file ? rest : [program, ...rest],
  };
}

function runtimeLaunch(command: Command, stdin: string | undefined, shell: Shell): Launch | undefined {
  const { args, argv, words } = command;
  const module = findFlag(args, "-m");
  if (module?.role && module.value) {
    return {
      kind: "command",
      words: [named(module.value), ...words.slice(module.at + 1)],
      standing: "implied",
    };
  }
  if ([...args.flags, ...args.operands].some(({ role }) => role === "code" || role === "encoded"))
    return undefined;
  const file = argv[args.rest ?? argv.length];
  const text = file === undefined ? stdin : contentOf(file, stdin, shell);
  if (text === undefined) return undefined;
  return text === UNKNOWN && file !== undefined ? scriptFile(command) : { kind: "code", text };
}

/** What a shell, `source` or a language runtime runs, apart from code that one of its flags holds. */
export function interpreterLaunch(
  command: Command,
  stdin: string | undefined,
  shell: Shell,
): Launch | undefined {
  if (findFlag(command.args, "--version", "--help")) return undefined;
  const interpreter = interpreterNamed(command.program);
  return interpreter && !interpreter.shell
    ? runtimeLaunch(command, stdin, shell)
    : shellLaunch(command, stdin, shell);
}
