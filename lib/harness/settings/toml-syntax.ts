import { parse, patch, stringify } from "@decimalturn/toml-patch";
import { messageOf } from "@/lib/base/errors";
import { isObject, type JsonObject } from "@/lib/base/json";
import { type KeyPath, type Syntax, valueAt } from "./syntax";

function parseSettings(text: string): JsonObject {
  try {
    return parse(text);
  } catch (error) {
    // The library's message quotes the line, which may hold a secret.
    const line = /\((\d+), \d+\)/.exec(messageOf(error))?.[1];
    throw new Error(`${line ? `line ${line}` : "it"} is not valid TOML`);
  }
}

/** A new table goes at the end under its own heading, as Codex writes one. Inside an inline table, it cannot. */
function withNewTable(text: string, path: KeyPath, table: JsonObject): string | undefined {
  const newLine = text.includes("\r\n") ? "\r\n" : "\n";
  const heading = path.map((key) => (/^[\w-]+$/.test(String(key)) ? key : JSON.stringify(key))).join(".");
  const gap = text === "" ? "" : newLine.repeat(text.endsWith("\n") ? 1 : 2);
  const longer = `${text}${gap}[${heading}]${newLine}${stringify(table, { newLine, inlineTableStart: 0 })}`;
  try {
    parse(longer);
    return longer;
  } catch {
    return undefined;
  }
}

function withValue(settings: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const changed = {
    ...(isObject(settings) && settings),
    [key]: withValue(valueAt(settings, [key]), rest, value),
  };
  return Object.fromEntries(Object.entries(changed).filter(([, member]) => member !== undefined));
}

function set(text: string, path: KeyPath, value: unknown): string {
  const settings = parse(text);
  const isNewTable = isObject(value) && valueAt(settings, path) === undefined;
  return (isNewTable && withNewTable(text, path, value)) || patch(text, withValue(settings, path, value));
}

export const toml: Syntax = { parse: parseSettings, set };
