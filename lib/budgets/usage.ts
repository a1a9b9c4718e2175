import { isObject, type JsonObject } from "@/lib/base/json";

/** What a model consumed. The cached and audio counts are parts of `input` and `output`. */
export interface Usage {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  /** The part of `cacheWrite` that went to the one-hour cache. */
  cacheWriteHour?: number;
  audioInput?: number;
  audioOutput?: number;
  webSearches?: number;
  fileSearches?: number;
  /** The model that the provider says did the work. */
  model?: string;
  serviceTier?: string;
  /** `fast` or `standard`, if the provider says. */
  speed?: string;
}

/** More than any call can use. It keeps sums exact whatever a caller or a provider claims. */
const MAX_COUNT = 1e9;

export const objectOf = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const listOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.map(objectOf) : []);
export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** A count from someone else's JSON. What is no count is zero. */
export function countOf(value: unknown): number {
  const count = Math.ceil(Number(isObject(value) ? 0 : value));
  return count > 0 ? Math.min(count, MAX_COUNT) : 0;
}

export function total(parts: readonly Usage[], key: "input" | "output" | "cacheRead" | "cacheWrite"): number {
  return parts.reduce((sum, part) => sum + (part[key] ?? 0), 0);
}

/** A high guess: prose has about four bytes a token, and code and JSON fewer. */
export const tokensIn = (bytes: number): number => Math.ceil(bytes / 3);

/** Follows one answer, whole or event by event, and says what the provider reported. */
export interface Meter {
  read(message: JsonObject): void;
  /** The call's own usage first, then any that was billed beside it. Empty while nothing is reported. */
  reported(): Usage[];
  /** Whether the final count has arrived. */
  complete: boolean;
  /** Whether the provider has sent an error. */
  failed: boolean;
  /** Whether the model may now be writing more than the stream shows, as when it reasons. */
  hiding: boolean;
  /** Whether the provider has begun work of its own, such as a search, which adds input. */
  ranTools: boolean;
  /** A guess at the output so far, for a stream that ends before its count. */
  streamedTokens: number;
}

/** A guess at the tokens in one streamed piece, from the text in it. */
export function tokensStreamed(delta: unknown): number {
  if (typeof delta === "string") return tokensIn(Buffer.byteLength(delta));
  if (typeof delta !== "object" || delta === null) return 0;
  let tokens = 0;
  for (const [key, value] of Object.entries(delta)) {
    if (key !== "type" && key !== "role" && key !== "signature") tokens += tokensStreamed(value);
  }
  return tokens;
}
