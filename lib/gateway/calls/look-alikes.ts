import { isObject } from "@/lib/base/json";

/**
 * Some JSON readers, such as Go's, match keys in any letter case and keep the last. To them `Name` beside
 * `name` is a duplicate key, and the one that wins may not be the one that was decided.
 */
export const foldCase = (key: string): string => key.toUpperCase().toLowerCase();

/** An undeclared argument that such a reader would take in place of a declared one, and the declared one. */
export function lookAlikeOf(schema: unknown, value: unknown): [string, string] | undefined {
  const properties = isObject(schema) && schema.properties;
  if (!isObject(properties) || !isObject(value)) return undefined;
  let declared: Map<string, string> | undefined;
  for (const key of Object.keys(value)) {
    if (Object.hasOwn(properties, key)) {
      const within = lookAlikeOf(properties[key], value[key]);
      if (within) return within;
      continue;
    }
    declared ??= new Map(Object.keys(properties).map((name) => [foldCase(name), name]));
    const twin = declared.get(foldCase(key));
    if (twin !== undefined) return [key, twin];
  }
  return undefined;
}
