import { ExactNumber, isObject, parseJson, stringifyJson } from "@/lib/base/json";

/** Takes known secrets out of what a server sends back. */
export interface Scrubber {
  text(text: string): string;
  /** Keeps JSON text valid, and returns it untouched when it holds no secret. Throws if it is not JSON. */
  json(text: string): string;
}

const REDACTED = "[redacted]";

/** Shorter values, such as `1` or `false`, occur in any text. They cannot be scrubbed, so none is taken as a secret. */
export const SHORTEST_SECRET = 6;

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

/** The characters that a value always yields inside base64, at each of its three alignments. */
function inBase64(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].flatMap((skipped) => {
    const groups = bytes.subarray(skipped, bytes.length - ((bytes.length - skipped) % 3));
    return [groups.toString("base64"), groups.toString("base64url")];
  });
}

/** Each spelling to look for with what replaces it, longest first. */
function spellingsOf(values: readonly string[]): [string, string][] {
  // A server may repeat only the token of `Bearer <token>`, one line of a key, or the password of a URL.
  const parts = values.flatMap((value) => [
    value,
    /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1] ?? "",
    URL.parse(value)?.password ?? "",
    ...value.split(/\r?\n/).filter((line) => line.length >= 20),
  ]);
  const spellings = new Map<string, string>();
  for (const part of parts.filter(({ length }) => length >= SHORTEST_SECRET)) {
    // Zeros of the same length keep an image or a blob decodable.
    for (const encoded of inBase64(part)) {
      if (encoded.length >= 8) spellings.set(encoded, "A".repeat(encoded.length));
    }
    for (const plain of [part, inJson(part), encodeURIComponent(part.toWellFormed())]) {
      spellings.set(plain, REDACTED);
    }
  }
  return [...spellings].sort(([a], [b]) => b.length - a.length);
}

export function scrubber(values: readonly string[]): Scrubber {
  const spellings = spellingsOf(values);
  if (spellings.length === 0) return { text: (text) => text, json: (text) => text };
  // JSON can spell any character with these two escapes, so text that has them must be decoded.
  const signs = ["\\u", "\\/", ...spellings.map(([spelling]) => inJson(spelling))];

  const text = (input: string): string =>
    spellings.reduce((output, [spelling, cover]) => output.replaceAll(spelling, cover), input);

  function clean(value: unknown): unknown {
    if (typeof value === "string") return text(value);
    if (Array.isArray(value)) return value.map(clean);
    if (isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, child]) => [text(key), clean(child)]));
    }
    const digits = value instanceof ExactNumber ? value.text : String(value);
    return text(digits) === digits ? value : REDACTED;
  }

  return {
    text,
    json: (input) =>
      signs.some((sign) => input.includes(sign)) ? stringifyJson(clean(parseJson(input))) : input,
  };
}
