import type { Effort } from "../effort";
import type { FileUse, Word } from "./types";
import { UNKNOWN } from "./unknown";

const RUNS = /^-(?:exec|ok)(?:dir)?$/;
const WRITES = /^-f(?:print[0f]?|ls)$/;
/** These change how find walks, not which files it picks. */
const PICKS_ALL = /^(?:-(?:delete|depth|mindepth|xdev|print0?|type)|[fd\d])$/;
const MOST_NAMES = 8;

interface Search {
  roots: string[];
  /** The words of the expression, without the commands in it. */
  expression: string[];
  commands: Word[][];
}

function readSearch(words: readonly Word[]): Search {
  const search: Search = { roots: [], expression: [], commands: [] };
  let command: Word[] | undefined;
  for (const word of words.slice(1)) {
    const { value } = word;
    if (command && (value === ";" || (value === "+" && command.at(-1)?.value === "{}"))) command = undefined;
    else if (command) command.push(word);
    else if (RUNS.test(value)) {
      command = [];
      search.commands.push(command);
    } else if (search.expression.length === 0 && !/^[-(!]/.test(value)) search.roots.push(value);
    else if (!/^-[HLPE]$/.test(value)) search.expression.push(value);
  }
  if (search.roots.length === 0) search.roots.push(".");
  return search;
}

/** Paths that stand for what the search finds. */
function foundBy({ roots, expression }: Search): string[] {
  if (expression.every((word) => PICKS_ALL.test(word))) return roots;
  const isWanted = (at: number): boolean =>
    /^-i?name$/.test(expression[at - 1] ?? "") &&
    !/^(?:!|-not)$/.test(expression[at - 2] ?? "") &&
    expression[at + 1] !== "-prune";
  const names = expression.filter((_, at) => isWanted(at)).slice(0, MOST_NAMES);
  return roots.flatMap((root) => (names.length > 0 ? names : [UNKNOWN]).map((name) => `${root}/${name}`));
}

export function findFiles(words: readonly Word[]): [string, FileUse["access"]][] {
  const search = readSearch(words);
  const { roots, expression } = search;
  const written = expression.filter((_, at) => WRITES.test(expression[at - 1] ?? ""));
  const deleted = expression.includes("-delete") ? foundBy(search) : [];
  return [
    ...roots.map((path): [string, "read"] => [path, "read"]),
    ...[...written, ...deleted].map((path): [string, "replace"] => [path, "replace"]),
  ];
}

/** The commands of `-exec`, each once for every kind of file that `{}` may stand for. */
export function* findCommands(words: readonly Word[], effort: Effort): Generator<Word[]> {
  const search = readSearch(words);
  const found = foundBy(search);
  for (const command of search.commands) {
    for (const path of found) yield command.map((word) => filledIn(word, "{}", path, effort));
  }
}

export function filledIn(word: Word, placeholder: string, text: string, effort: Effort): Word {
  const pieces = word.value.split(placeholder);
  effort.spend((word.value.length + (pieces.length - 1) * text.length) / 16);
  if (pieces.length === 1) return word;
  return { value: pieces.join(text), source: word.source, literal: false };
}
