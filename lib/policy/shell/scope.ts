import type { Effort } from "../effort";
import { UNKNOWN } from "./unknown";

/** A variable's elements. A plain variable has one. */
export type Value = readonly string[];

/** The working directory and the positional parameters are kept as variables that no line can name. */
export const CWD = ".";
export const POSITIONAL = "@";

export const UNKNOWN_VALUE: Value = [UNKNOWN];
const NOT_SET: readonly Value[] = [UNKNOWN_VALUE];

/** Each possible directory multiplies the work of every later command, so fewer of those are kept. */
const mostValues = (name: string): number => (name === CWD ? 6 : 16);

type Changes = Map<string, readonly Value[]>;

interface Frame {
  before: Changes;
  /** Every value written, for when `break` or `return` may stop the code part way. */
  passing: Changes;
  mayLeave: boolean;
}

/** Too many values are cut down to the earliest, the latest and one that is unknown. */
function union(name: string, values: readonly Value[]): readonly Value[] {
  if (values.length < 2) return values;
  const byText = new Map<string | undefined, Value>();
  for (const value of values) byText.set(value.length === 1 ? value[0] : value.join("\0"), value);
  const distinct = [...byText.values()];
  const most = mostValues(name);
  if (distinct.length <= most) return distinct;
  const known = distinct.filter((value) => value.join() !== UNKNOWN);
  return [...known.slice(0, most / 2), ...known.slice(1 - most / 2), UNKNOWN_VALUE];
}

/** The values that each variable may hold at one point of a line, whichever way its branches go. */
export class Scope {
  readonly #variables: Changes = new Map();
  readonly #frames: Frame[] = [];
  /** Every value that each variable has held since something was put off until later. */
  #history: Changes | undefined;
  /** What `declare -n` points a name at. */
  readonly references = new Map<string, string>();

  constructor(
    private readonly effort: Effort,
    private readonly inherited: Readonly<Record<string, string>>,
  ) {}

  get(name: string): readonly Value[] {
    const assigned = this.#variables.get(this.references.get(name) ?? name);
    if (assigned) return assigned;
    const inherited = Object.hasOwn(this.inherited, name) ? this.inherited[name] : undefined;
    if (inherited === undefined) return NOT_SET;
    this.#variables.set(name, [[inherited]]);
    return this.get(name);
  }

  set(reference: string, values: readonly Value[]): void {
    const name = this.references.get(reference) ?? reference;
    const frame = this.#frames.at(-1);
    for (const value of values) for (const element of value) this.effort.scan(element);
    if (frame && !frame.before.has(name)) frame.before.set(name, this.get(name));
    const distinct = union(name, values);
    const passed = frame?.passing.get(name);
    frame?.passing.set(name, passed ? union(name, [...passed, ...values]) : distinct);
    this.#history?.set(name, union(name, [...(this.#history.get(name) ?? this.get(name)), ...values]));
    this.#variables.set(name, distinct);
  }

  /** Notes that some code may run at any point from here on, as a trap does. */
  keepHistory(): void {
    this.#history ??= new Map(this.#variables);
  }

  /** Lets each variable hold all that it has held since `keepHistory`. */
  recallHistory(): void {
    for (const [name, values] of this.#history ?? []) this.#variables.set(name, values);
  }

  /** Adds to what a variable may hold. */
  widen(name: string, values: readonly Value[]): void {
    this.set(name, [...this.get(name), ...values]);
  }

  /** Code that cannot be read has run, and may have changed what the line assigned. */
  doubt(): void {
    for (const name of this.#variables.keys()) {
      if (/^\w+$/.test(name) && !Object.hasOwn(this.inherited, name)) this.widen(name, NOT_SET);
    }
  }

  /** Notes that any value assigned so far may be the one that lasts, as after `break` or `return`. */
  leave(): void {
    for (const frame of this.#frames) frame.mayLeave = true;
  }

  /** Notes that the code of the current frame may stop after any command. */
  mayStop(): void {
    const frame = this.#frames.at(-1);
    if (frame) frame.mayLeave = true;
  }

  /** Runs code, takes back what it assigned, and returns that. */
  isolated(run: () => void): Changes {
    const frame: Frame = { before: new Map(), passing: new Map(), mayLeave: false };
    this.#frames.push(frame);
    run();
    this.#frames.pop();
    // The frame is done with, so its map can hold the result.
    const changes = frame.before;
    for (const [name, before] of changes) {
      changes.set(name, frame.mayLeave ? [...before, ...(frame.passing.get(name) ?? [])] : this.get(name));
      this.#variables.set(name, before);
    }
    return changes;
  }

  /** Runs code that may not run at all. Returns the variables that may now hold something new. */
  maybe(run: () => void): string[] {
    const grown: string[] = [];
    for (const [name, values] of this.isolated(run)) {
      const before = this.get(name).length;
      this.widen(name, values);
      if (this.get(name).length > before || before === mostValues(name)) grown.push(name);
    }
    return grown;
  }

  /** Runs each option from the same start, when exactly one of them will really run. */
  either<T>(options: readonly T[], run: (option: T) => void): void {
    const outcomes = options.map((option) => this.isolated(() => run(option)));
    const changed = new Set<string>();
    for (const changes of outcomes) for (const name of changes.keys()) changed.add(name);
    for (const name of changed) {
      const values: Value[] = [];
      for (const changes of outcomes) values.push(...(changes.get(name) ?? this.get(name)));
      this.set(name, values);
    }
  }

  /** Gives variables a value for as long as some code runs. */
  using<T>(values: readonly (readonly [string, Value])[], run: () => T): T {
    if (values.length === 0) return run();
    const before = values.map(([name]) => [name, this.get(name)] as const);
    for (const [name, value] of values) this.set(name, [value]);
    const result = run();
    for (const [name, earlier] of before) this.set(name, earlier);
    return result;
  }
}

/** Picks one of several possibilities, and the same one each time for the same key. */
export type Chooser = <T>(key: unknown, options: readonly T[]) => T;

/** The result of a computation for every combination of the picks that it makes. */
export function everyWay<T>(compute: (pick: Chooser) => T): T[] {
  const results: T[] = [];
  const picks: { key: unknown; index: number; count: number }[] = [];
  const pick: Chooser = <Option>(key: unknown, options: readonly Option[]): Option => {
    const earlier = options.length > 1 ? picks.find((made) => made.key === key) : undefined;
    if (!earlier && options.length > 1) picks.push({ key, index: 0, count: options.length });
    return options[earlier?.index ?? 0] as Option;
  };
  do {
    results.push(compute(pick));
    for (let last = picks.at(-1); last && ++last.index === last.count; last = picks.at(-1)) picks.pop();
  } while (picks.length > 0);
  return results;
}
