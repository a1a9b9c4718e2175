import type { Action } from "../action";
import type { Key, Probe } from "../key-index";
import type { Place } from "../paths";
import type { PolicyEvent } from "../types";

/** The event that an action is part of. */
export interface Scene {
  event: PolicyEvent;
  place: Place;
}

/** One pattern, read both ways. */
export interface Pattern {
  /** Broadly, for a deny or a gate. */
  restricts(action: Action, scene: Scene): boolean;
  /** Narrowly, for an allow. `item` counts up to the field's `itemCount`. */
  grants(action: Action, scene: Scene, item: number): boolean;
}

/** A kind of matcher: how its patterns match, and how the index finds the ones that might. */
export interface Field {
  /** Throws if the pattern is malformed. */
  compile(pattern: string): Pattern;
  /** How many things an allow must cover, each by any pattern. One by default. */
  itemCount?(action: Action): number;
  /** Index keys. Whenever the pattern matches an action, `probe` must find one of them. */
  keys(pattern: string): Key[];
  probe(action: Action, scene: Scene, probe: Probe): void;
}
