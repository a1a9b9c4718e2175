import type { Readable } from "node:stream";
import { createParser } from "eventsource-parser";
import { readText, tooLarge } from "@/lib/base/http";
import { LIMITS } from "@/lib/base/limits";

/** Where a stream that ended early can be picked up. */
export interface Resumption {
  lastEventId?: string;
  retryMs?: number;
}

export const isEventStream = (contentType: unknown): boolean =>
  /^text\/event-stream/i.test(String(contentType));

/** Reads the messages of a Streamable HTTP response: one as JSON, or any number as an event stream. */
export async function readMessages(
  body: Readable,
  contentType: unknown,
  onMessage: (json: string) => void,
  resumption: Resumption = {},
): Promise<void> {
  if (!isEventStream(contentType)) {
    const text = await readText(body);
    if (text.trim()) onMessage(text);
    return;
  }
  let unfinished = 0;
  const parser = createParser({
    onEvent({ id, data }) {
      unfinished = 0;
      resumption.lastEventId = id ?? resumption.lastEventId;
      if (data) onMessage(data);
    },
    onRetry: (retryMs) => Object.assign(resumption, { retryMs }),
  });
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    unfinished += chunk.length;
    if (unfinished > LIMITS.messageBytes) throw tooLarge(LIMITS.messageBytes);
    parser.feed(decoder.decode(chunk, { stream: true }));
  }
}
