import type { List } from "@/lib/base/paged-json";

/**
 * A prefix tree laid out flat, so that it is plain JSON and needs no building when a hook loads it.
 * The three lists run in step.
 */
interface Tree {
  /** Sorted. */
  keys: List<string>;
  /** The position of the longest key that this one extends, or -1. */
  parents: List<number>;
  values: List<number[]>;
}

/** What a key is a key of. */
export type Space =
  | "tool"
  | "app"
  | "toolName"
  | "resource"
  | "interpreter"
  | "host"
  | "command"
  /** Patterns that span a whole line. */
  | "line"
  /** Rules that need a line to parse. */
  | "readsCommands"
  // Paths, by where their patterns start, or by a name that they look for at any depth.
  | "root"
  | "workspace"
  | "home"
  | "state"
  | "fileName";

export type Key = readonly [space: Space, text: string];
export type KeyIndex = Partial<Record<Space, Tree>>;

/** Ends a key that must match a whole name rather than its start. */
export const END = "\n";

/** Every prefix of a text is also a prefix of the last key that sorts before it, so the search climbs from there. */
function longestPrefix({ keys, parents }: Tree, text: string, from: number): number {
  let at = from;
  while (at >= 0 && !text.startsWith(keys.at(at) ?? "")) at = parents.at(at) ?? -1;
  return at;
}

function buildTree(entries: ReadonlyMap<string, ReadonlySet<number>>): Tree {
  const keys = [...entries.keys()].sort();
  const parents: number[] = [];
  const tree: Tree = { keys, parents, values: keys.map((key) => [...(entries.get(key) ?? [])]) };
  for (const [position, key] of keys.entries()) parents.push(longestPrefix(tree, key, position - 1));
  return tree;
}

/** Indexes each position in a list under its keys. */
export function buildKeyIndex(keysByPosition: readonly (readonly Key[])[]): KeyIndex {
  const spaces = new Map<Space, Map<string, Set<number>>>();
  for (const [position, keys] of keysByPosition.entries()) {
    for (const [space, text] of keys) {
      const entries = spaces.get(space) ?? new Map<string, Set<number>>();
      spaces.set(space, entries.set(text, (entries.get(text) ?? new Set<number>()).add(position)));
    }
  }
  return Object.fromEntries([...spaces].map(([space, entries]) => [space, buildTree(entries)]));
}

function lastNotAfter({ keys }: Tree, text: string): number {
  let low = 0;
  let high = keys.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((keys.at(middle) ?? "") <= text) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Collects the positions under the keys that it is asked to find. */
export class Probe {
  #found: Set<readonly number[] | undefined> | undefined;

  constructor(readonly index: KeyIndex) {}

  /** Finds the keys that the text starts with. */
  prefixesOf(space: Space, text: string): void {
    const tree = this.index[space];
    if (!tree) return;
    for (
      let at = longestPrefix(tree, text, lastNotAfter(tree, text));
      at >= 0;
      at = tree.parents.at(at) ?? -1
    ) {
      this.add(tree.values.at(at));
    }
  }

  /** Finds the keys that start with the text. */
  extensionsOf(space: Space, text: string): void {
    const tree = this.index[space];
    if (!tree) return;
    let at = lastNotAfter(tree, text);
    if (at === -1 || tree.keys.at(at) !== text) at++;
    for (; tree.keys.at(at)?.startsWith(text); at++) this.add(tree.values.at(at));
  }

  add(positions: readonly number[] | undefined): void {
    if (positions?.length) this.#found = (this.#found ?? new Set()).add(positions);
  }

  positions(): readonly number[] {
    const lists = [...(this.#found ?? [])];
    return lists.length < 2 ? (lists[0] ?? []) : [...new Set(lists.flatMap((list) => list ?? []))];
  }
}
