import { endOfString } from "@/lib/base/json";

/** An object's members, each value as the JSON text that it was sent as. */
export type RawMembers = Map<string, string>;

/**
 * Splits a JSON object at its top level without reading what is inside, so that a result is relayed
 * as it came, whatever its size. Returns nothing unless the text is one balanced object.
 */
export function rawMembers(json: string): RawMembers | undefined {
  const text = json.trim();
  if (text[0] !== "{") return undefined;
  const members: RawMembers = new Map();
  let depth = 0;
  let key: string | undefined;
  let valueStart = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      const opening = at;
      at = endOfString(text, at);
      key ??= text.slice(opening + 1, at);
    } else if (character === "{" || character === "[") depth++;
    else if (depth > 1) {
      if (character === "}" || character === "]") depth--;
    } else if (character === ":") valueStart = at + 1;
    else if (character === "," || character === "}") {
      if (key !== undefined) members.set(key, text.slice(valueStart, at).trim());
      key = undefined;
      if (character === "}") return at === text.length - 1 ? members : undefined;
    }
  }
  return undefined;
}

export function joinMembers(members: RawMembers): string {
  let text = "";
  for (const [key, value] of members) text += `${text && ","}"${key}":${value}`;
  return `{${text}}`;
}

/** Both stdio and an event stream end a message at a line break, which in JSON is only ever spacing. */
export function onOneLine(json: string): string {
  return json.includes("\n") || json.includes("\r") ? json.replace(/[\r\n]+/g, " ") : json;
}
