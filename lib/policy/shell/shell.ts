import type { Function as FunctionNode } from "unbash";
import type { Place } from "../paths";
import type { Scope } from "./scope";
import type { Command, Reading, Standing } from "./types";

/** How a piece of a line comes to be run. */
export interface Context {
  /** What arrives on standard input. Absent if that is the terminal. */
  stdin: string | undefined;
  wrapper: Command | undefined;
  standing: Standing;
}

/** The imaginary shell that a line is followed through. Running something returns what it prints. */
export interface Shell {
  place: Place;
  scope: Scope;
  reading: Reading;
  functions: Map<string, Set<FunctionNode>>;
  aliases: Map<string, string>;
  /** What can be read from the paths that stand for `<(…)`, and from files that hold a download. */
  contents: Map<string, string>;
  /** Links that the line itself makes, which are not on the disk yet. */
  links: Map<string, string>;
  /** The latest command of each name. */
  lastNamed: Map<string, Command>;
  /** Each trap, and each `exec > >(…)`, to follow once more at the end with all that the line printed. */
  traps: ((output: string) => void)[];
  /** Whether the line names `$_`. Keeping it for every command would slow all other lines. */
  usesLastWord: boolean;
  runScript(text: string, context: Context): string;
  runFunction(definition: FunctionNode, context: Context): string;
}
