/**
 * A map for what comes and goes many times a second. V8 links each of a Map's old tables to the next, with
 * the entries that it had, so a busy Map keeps its deleted values alive until the next full collection.
 * Here a deleted entry leaves only an empty box behind.
 */
export class InFlight<Key, Value extends object> {
  readonly #boxes = new Map<Key, { value?: Value }>();

  get(key: Key): Value | undefined {
    return this.#boxes.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.#boxes.set(key, { value });
  }

  /** Removes a value, and returns it. */
  take(key: Key): Value | undefined {
    const box = this.#boxes.get(key);
    if (!box) return undefined;
    const { value } = box;
    box.value = undefined;
    this.#boxes.delete(key);
    return value;
  }

  keys(): Key[] {
    return [...this.#boxes.keys()];
  }

  values(): Value[] {
    return [...this.#boxes.values()].flatMap(({ value }) => value ?? []);
  }
}
