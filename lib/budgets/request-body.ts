import { nativeBodies, SHORT_BODY_BYTES, tooLarge } from "@/lib/base/http";
import { endOfString } from "@/lib/base/json";
import { MiB } from "@/lib/base/limits";

/** A request's body in the pieces that it arrived in. Joining a long one costs more than all else done with it. */
export type Body = readonly Buffer[];

/** What Anthropic's Messages accepts. */
const REQUEST_BYTES = 32 * MiB;

export const sizeOf = (body: Body): number => body.reduce((size, piece) => size + piece.length, 0);

export async function readPieces(request: Request): Promise<Body> {
  const declared = Number(request.headers.get("content-length") ?? Number.NaN);
  if (declared > REQUEST_BYTES) throw tooLarge(REQUEST_BYTES);
  if (declared <= SHORT_BODY_BYTES) return [Buffer.from(await request.arrayBuffer())];
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const { buffer, byteOffset, length } of nativeBodies.get(request) ?? request.body ?? []) {
    size += length;
    if (size > REQUEST_BYTES) throw tooLarge(REQUEST_BYTES);
    pieces.push(Buffer.from(buffer, byteOffset, length));
  }
  return pieces;
}

const BEFORE_CONVERSATION = /[{,]\s*"(?:messages|input)"\s*:\s*$/;
const LOOK_BACK = 64;

/**
 * The body's JSON with its conversation emptied, which is most of it and says nothing about the price. Each
 * byte becomes one character, as all that is read of the rest is ASCII.
 */
export function withoutConversation(body: Body): string {
  const kept: string[] = [];
  let depth = 0;
  let skipping = false;
  /** Opens the string again that the last piece ended in. */
  let reopening = "";
  for (const piece of body) {
    const text = reopening + piece.toString("latin1");
    let from = reopening.length;
    reopening = "";
    for (let at = 0; at < text.length; at++) {
      const character = text[at];
      if (character === '"') {
        at = endOfString(text, at);
        if (at === text.length) reopening = endsInEscape(text) ? '"\\' : '"';
      } else if (character === "[" || character === "{") {
        if (++depth !== 2) continue;
        const before = text.slice(Math.max(from, at - LOOK_BACK), at);
        skipping = BEFORE_CONVERSATION.test(before);
        if (skipping) kept.push(text.slice(from, at + 1));
      } else if (character === "]" || character === "}") {
        if (--depth === 1 && skipping) [from, skipping] = [at, false];
      } else if (character === "/" || character === "'") {
        // This is no JSON, and a lenient reader might find other brackets in it.
        return Buffer.concat(body).toString("latin1");
      }
    }
    if (!skipping) kept.push(text.slice(from));
  }
  return kept.join("");
}

function endsInEscape(text: string): boolean {
  let start = text.length;
  while (text[start - 1] === "\\") start--;
  return (text.length - start) % 2 === 1;
}
