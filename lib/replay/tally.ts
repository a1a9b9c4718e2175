import type { Example, Shift } from "./report";

const MOST_SHOWN = 10;
/** Examples are picked from this many of the newest distinct calls, which bounds the memory. */
const MOST_CANDIDATES = 10_000;

const mostFrequent = <T extends { count: number }>(items: Iterable<T>): T[] =>
  [...items].sort((a, b) => b.count - a.count).slice(0, MOST_SHOWN);

const entriesOf = (counts: Map<string, number>): Shift["users"] =>
  mostFrequent([...counts].map(([name, count]) => ({ name, count })));

function raise(counts: Map<string, number>, name: string): void {
  counts.set(name, (counts.get(name) ?? 0) + 1);
}

/** Counts the records that would end in one new way. */
export class Tally {
  #records = 0;
  readonly #users = new Map<string, number>();
  readonly #rules = new Map<string, number>();
  readonly #examples = new Map<string, Example>();

  add(seen: Omit<Example, "count">): void {
    this.#records++;
    raise(this.#users, seen.user);
    if (seen.rule) raise(this.#rules, seen.rule);
    const key = `${seen.user} ${seen.was} ${seen.tool} ${seen.call}`;
    const example = this.#examples.get(key);
    if (example) example.count++;
    else if (this.#examples.size < MOST_CANDIDATES) this.#examples.set(key, { ...seen, count: 1 });
  }

  shift(): Shift {
    return {
      records: this.#records,
      userCount: this.#users.size,
      users: entriesOf(this.#users),
      rules: entriesOf(this.#rules),
      examples: mostFrequent(this.#examples.values()),
    };
  }
}
