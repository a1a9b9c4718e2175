import { readArguments } from "./arguments";
import type { Value } from "./scope";
import type { Context, Shell } from "./shell";

/** Programs run the values of these as commands. */
const HOLDS_COMMAND =
  /^(?:\w*(?:PAGER|EDITOR|ASKPASS)|VISUAL|BROWSER|PROMPT_COMMAND|GIT_(?:SSH|SSH_COMMAND|EXTERNAL_DIFF|PROXY_COMMAND)|RSYNC_RSH)$/;
/** The shell expands the values of these again. */
const IS_EXPANDED = /^(?:PS[0124]|BASH_ENV|ENV)$/;
/** Names that the environment is likely to hold already, so that assigning one changes later commands. */
const STEERS_PROGRAMS =
  /^(?=[A-Z\d_]+$)(?:.*(?:_|PATH|HOME|PAGER|EDITOR|SHELL|FLAGS|OPTS|CONFIG)|GO|PG|PYTHON|PERL|RUBY|LESS|(?:ENV|IFS|PS\d|CC|CXX|VISUAL|BROWSER|TMPDIR|ZDOTDIR)$)|^(?:path|\w+_proxy|npm_config_\w+)$/;

export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** Runs the substitutions in text that the shell will expand once more. */
export function expandAgain(text: string, context: Context, shell: Shell): void {
  if (!/\$\(|`/.test(text)) return;
  // A here-document is expanded just so, and no text holds its noncharacter of a delimiter.
  shell.scope.isolated(() => shell.runScript(`<<\uFDEF\n${text}\n\uFDEF`, context));
}

/** Bash runs a substitution in an array's subscript wherever it takes text for a name or for arithmetic. */
export function runSubscripts(text: string, context: Context, shell: Shell): void {
  const subscript = text.search(/\w\[/);
  if (subscript !== -1 && !/\s/.test(text.slice(0, subscript).replace(/\s*[^\w\s]\s*/g, "")))
    expandAgain(text.slice(subscript), context, shell);
}

/** Follows the commands that a variable's new value may start. */
export function runValue(name: string, value: Value, context: Context, shell: Shell): void {
  for (const text of value) {
    // An allow list has to spell out the assignment, which is enough for what it names.
    const standing = context.standing === "certain" ? "implied" : context.standing;
    if (HOLDS_COMMAND.test(name))
      shell.scope.isolated(() => shell.runScript(text, { ...context, standing, stdin: "" }));
    else if (IS_EXPANDED.test(name)) expandAgain(text, context, shell);
    else runSubscripts(text, context, shell);
  }
}

/** Records an assignment as a command of its own. An allow list has to cover one that steers later programs. */
export function noteAssignment(
  name: string,
  value: Value,
  source: string,
  context: Context,
  shell: Shell,
): void {
  const needsGrant = context.standing !== "certain" || STEERS_PROGRAMS.test(name);
  shell.place.effort.spend(10);
  const args = readArguments([], {});
  shell.reading.commands.push({
    words: [],
    argv: [],
    launched: [],
    wording: { words: [], argv: [], program: "", computed: false, args },
    texts: {},
    program: "",
    computed: false,
    args,
    assignments: [{ value: `${name}=${value.join(" ")}`, source, literal: false }],
    redirections: "",
    cwd: undefined,
    files: [],
    wrapper: context.wrapper,
    standing: needsGrant ? context.standing : "implied",
  });
  runValue(name, value, context, shell);
}
