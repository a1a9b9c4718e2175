import type { Arguments } from "./arguments";

/** A command as restricting patterns see it. */
export interface View {
  /** The positions of the words that the pattern may not see. */
  hidden: ReadonlySet<number>;
  /** The command as it runs comes first, and then the ways in which it was typed. */
  texts: readonly string[];
}

/** A command's views with what it launches, kept because every pattern asks for them again. */
interface Texts {
  blind?: View;
  named?: View;
}

/** What follows from a command's words alone. A line repeats most commands, once for each way it may go. */
export interface Wording {
  words: readonly Word[];
  argv: readonly string[];
  program: string;
  computed: boolean;
  args: Arguments;
  narrow?: readonly string[];
  whole?: View;
  /** The entries of the index that could match it. */
  candidates?: readonly number[];
  /** Those that could grant what it wraps. */
  asWritten?: readonly number[];
}

/** One word of a command, after expansion. */
export interface Word {
  /** What the program receives, with `UNKNOWN` for each part that cannot be told in advance. */
  value: string;
  /** As typed. Empty for every word but the first that one typed word expands to. */
  source: string;
  /** Nothing but quoting separates `source` from `value`. */
  literal: boolean;
}

/** A file that a line touches. */
export interface FileUse {
  /** From the root where the directory is known, and not yet cleaned. */
  path: string;
  /** `replace` moves, removes or overwrites a directory with everything in it. */
  access: "read" | "write" | "replace";
}

/**
 * A `certain` command needs a verdict. The others can only be restricted: an `implied` one is another
 * way to see a command, such as the script in `bash deploy.sh`, and a `guessed` one is an unknown
 * program's argument that looks like a command.
 */
export type Standing = "certain" | "implied" | "guessed";

/** One simple command that a line could run. */
export interface Command {
  /** The name and the arguments. Empty for an assignment alone. */
  words: readonly Word[];
  /** The values of `words`. */
  argv: readonly string[];
  /** The name in lower case, without its directory. */
  program: string;
  /** Only running the line would reveal the name. */
  computed: boolean;
  args: Arguments;
  /** The `NAME=value` words in front. */
  assignments: readonly Word[];
  /** Each as ` > target`. */
  redirections: string;
  cwd: string | undefined;
  /** What its operands would touch. */
  files: readonly FileUse[];
  /** The command that starts this one. */
  wrapper: Command | undefined;
  /** The commands that this one is certain to start. */
  launched: Command[];
  standing: Standing;
  wording: Wording;
  texts: Texts;
}

/** Commands that one pattern may span: the stages of a pipeline, or a whole line. */
export interface Chain {
  kind: "pipeline" | "line";
  /** Each stage holds every command that runs in it. */
  stages: readonly (readonly Command[])[];
  texts?: readonly string[];
  /** It may be only text, so a pattern that names no program does not see it. */
  guessed?: boolean;
}

/** Everything that a shell line could do. */
export interface Reading {
  commands: Command[];
  pipelines: Chain[];
  redirections: FileUse[];
  /** What the classifier would look at. Each gives its signal, if any, and is run only for a rule that asks. */
  checks: (() => string | undefined)[];
  /** The first syntax error, with its position. The rest of the reading is then a best effort. */
  error?: string;
}
