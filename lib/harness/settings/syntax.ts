import type { JsonObject } from "@/lib/base/json";

export type KeyPath = readonly (string | number)[];

/** How a settings file is read, and changed in one place with all the rest kept as it was written. */
export interface Syntax {
  /** Throws an error that says what is wrong, and where. */
  parse(text: string): JsonObject;
  /** Undefined removes the key, or the item of a list. */
  set(text: string, path: KeyPath, value: unknown): string;
}

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce(
    (value, key) =>
      value && typeof value === "object" && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    root,
  );
}
