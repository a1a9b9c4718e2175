import { quoteWord } from "./quote";
import type { Standing, Word } from "./types";

/** Something that a command starts in its turn. */
export type Launch =
  | { kind: "command"; words: readonly Word[]; standing?: Standing; stdin?: string }
  | { kind: "script"; text: string; standing?: Standing; stdin?: string; parameters?: readonly string[] }
  /** Source code in another language, which only the classifier looks at. */
  | { kind: "code"; text: string }
  /** A shell with nothing to run but what is typed into it. */
  | { kind: "interactive" };

/** A word that the line does not spell out. */
export const supplied = (value: string): Word => ({ value, source: "", literal: false });
export const named = (value: string): Word => ({ value, source: value, literal: true });
export const valuesOf = (words: readonly Word[]): string[] => words.map(({ value }) => value);

/** Words to add to the end of a script. */
export const appended = (values: readonly string[]): string =>
  values.map((value) => ` ${quoteWord(value)}`).join("");
