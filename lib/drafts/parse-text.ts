import { Mutex } from "async-mutex";
import { LRUCache } from "lru-cache";
import { runElsewhere } from "@/lib/base/elsewhere";
import { LIMITS } from "@/lib/base/limits";
import { type ParsedDocuments, parseDocuments } from "@/lib/documents/parse";

/** Up to here, parsing takes less time than starting a process for it. */
const SHORT_LENGTH = 50_000;

/** A long text takes a whole core, and the server needs the others. */
const oneAtATime = new Mutex();

/** One text is checked, saved, shown and published in quick succession, and parsing is the dear part. */
const parsed = new LRUCache<string, Promise<ParsedDocuments>>({
  max: 16,
  maxSize: LIMITS.messageBytes,
  sizeCalculation: (_, text) => text.length + 1,
  async memoMethod(text) {
    if (text.length <= SHORT_LENGTH) return parseDocuments(text.toWellFormed());
    return oneAtATime.runExclusive(() => runElsewhere<ParsedDocuments>("parse", text.toWellFormed()));
  },
});

export function parseText(text: string): Promise<ParsedDocuments> {
  return parsed.memo(text).catch((error) => {
    parsed.delete(text);
    throw error;
  });
}
