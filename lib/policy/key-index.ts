/**
 * A prefix tree laid out flat, so that it is plain JSON and needs no building when a hook loads it.
 * The three lists run in step.
 */
export interface KeyIndex {
  /** Sorted. */
  keys: string[];
  /** The position of the longest key that this one extends, or -1. */
  parents: number[];
  values: number[][];
}

/** What a lookup can ask of the index. */
export interface Probe {
  /** Finds the keys that the text starts with. */
  prefixesOf(text: string): void;
  /** Finds the keys that start with the text. */
  extensionsOf(text: string): void;
}

/** Ends a key that must match a whole name rather than its start. */
export const END = "\n";

export function buildKeyIndex(entries: ReadonlyMap<string, number[]>): KeyIndex {
  const keys = [...entries.keys()].sort();
  const parents: number[] = [];
  for (const [position, key] of keys.entries()) parents.push(longestPrefix(keys, parents, key, position - 1));
  return { keys, parents, values: keys.map((key) => entries.get(key) ?? []) };
}

/** Every prefix of a text is also a prefix of the last key that sorts before it, so the search climbs from there. */
function longestPrefix(keys: string[], parents: number[], text: string, from: number): number {
  let at = from;
  while (at >= 0 && !text.startsWith(keys[at] ?? "")) at = parents[at] ?? -1;
  return at;
}

function lastNotAfter(keys: string[], text: string): number {
  let low = 0;
  let high = keys.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((keys[middle] ?? "") <= text) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Collects the values under the keys that its probes find. */
export class Lookup implements Probe {
  readonly #found = new Set<number>();

  constructor(private readonly index: KeyIndex) {}

  prefixesOf(text: string): void {
    const { keys, parents } = this.index;
    let at = longestPrefix(keys, parents, text, lastNotAfter(keys, text));
    for (; at >= 0; at = parents[at] ?? -1) this.#found.add(at);
  }

  extensionsOf(text: string): void {
    const { keys } = this.index;
    let at = lastNotAfter(keys, text);
    if (keys[at] !== text) at++;
    for (; keys[at]?.startsWith(text); at++) this.#found.add(at);
  }

  values(): Set<number> {
    const values = new Set<number>();
    for (const at of this.#found) for (const value of this.index.values[at] ?? []) values.add(value);
    return values;
  }
}
