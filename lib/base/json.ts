import { Refusal } from "./errors";
import { LIMITS } from "./limits";

/** Rises each time that the native writer meets an `ExactNumber`, whose text it cannot write. */
let exactNumbersMet = 0;

/** A JSON number whose text a double would not give back, such as 9007199254740993 or 1.0. */
export class ExactNumber {
  constructor(readonly text: string) {}

  valueOf(): number {
    return Number(this.text);
  }

  toJSON(): this {
    exactNumbersMet++;
    return this;
  }
}

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const NUMBER = /-?\d[\d.eE+-]*/y;

/** The index of the quote that closes the string which opens at this index. */
export function endOfString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** One pass over the text for what `JSON.parse` would lose: how many keys it has, and inexact numbers. */
function survey(text: string): { keys: number; inexact: { at: number; text: string }[] } {
  const inexact = [];
  let keys = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === 0x3a) keys++;
    else if (code === 0x7d || code === 0x5d) depth--;
    else if (code === 0x7b || code === 0x5b) {
      if (++depth > LIMITS.nestingDepth) {
        throw new Refusal("BAD_REQUEST", `the JSON nests deeper than the limit of ${LIMITS.nestingDepth}`);
      }
    } else if (code === 0x2d || (code >= 0x30 && code <= 0x39)) {
      NUMBER.lastIndex = at;
      const number = NUMBER.exec(text)?.[0] ?? "-";
      if (String(Number(number)) !== number) inexact.push({ at, text: number });
      at += number.length - 1;
    }
  }
  return { keys, inexact };
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const children = Array.isArray(value) ? value : Object.values(value);
  let count = Array.isArray(value) ? 0 : children.length;
  for (const child of children) count += countKeys(child);
  return count;
}

/** Where `plain` has a number and `quoted` has that number's text, puts an `ExactNumber`. */
function restoreNumbers(plain: unknown, quoted: unknown): unknown {
  if (typeof plain === "number" && typeof quoted === "string") return new ExactNumber(quoted);
  if (typeof plain !== "object" || plain === null) return plain;
  const container = plain as JsonObject;
  for (const key of Object.keys(container)) {
    container[key] = restoreNumbers(container[key], (quoted as JsonObject)[key]);
  }
  return plain;
}

/**
 * Reads JSON so that what is decided is what any other reader would run: duplicate keys are refused,
 * and number text is kept. The native parser does the parsing, which keeps large messages fast.
 */
export function parseJson(text: string): unknown {
  const { keys, inexact } = survey(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    // The parser's own message quotes the input, which may hold a secret.
    const position = /at position \d+/.exec(String(cause))?.[0];
    throw new Refusal("BAD_REQUEST", `the text is not valid JSON${position ? ` ${position}` : ""}`);
  }
  if (countKeys(value) !== keys) throw new Refusal("BAD_REQUEST", "the JSON has a duplicate key");
  if (inexact.length === 0) return value;

  let quoted = "";
  let copied = 0;
  for (const number of inexact) {
    quoted += `${text.slice(copied, number.at)}"${number.text}"`;
    copied = number.at + number.text.length;
  }
  return restoreNumbers(value, JSON.parse(quoted + text.slice(copied)));
}

function write(value: unknown, sortKeys: boolean): string {
  if (value instanceof ExactNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map((item) => write(item, sortKeys)).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "null";
  let members = "";
  for (const key of sortKeys ? Object.keys(value).sort() : Object.keys(value)) {
    if (value[key] !== undefined)
      members += `${members && ","}${JSON.stringify(key)}:${write(value[key], sortKeys)}`;
  }
  return `{${members}}`;
}

/** Writes what `parseJson` read, with its number text. */
export function stringifyJson(value: unknown): string {
  const before = exactNumbersMet;
  const text = JSON.stringify(value) ?? "null";
  return exactNumbersMet === before ? text : write(value, false);
}

/** The one spelling of a value: sorted keys, no spaces, number text kept. */
export function canonicalJson(value: unknown): string {
  return write(value, true);
}
