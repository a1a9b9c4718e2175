import { finished, type Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { createParser } from "eventsource-parser";
import { tooLarge } from "@/lib/base/http";
import { MiB } from "@/lib/base/limits";
import { type Meter, objectOf } from "./usage";

/** The most that is held of an answer: all of one that is not streamed, or one line of one that is. */
export const ANSWER_BYTES = 64 * MiB;

export function feedMeter(meter: Meter, text: string): void {
  try {
    meter.read(objectOf(JSON.parse(text)));
  } catch {
    // What is not JSON, such as `[DONE]`, says nothing about usage.
  }
}

export interface EventRelay {
  source: Readable;
  meter: Meter;
  /** Gets whole lines, so nothing that it looks for is split between two chunks. */
  rewrite(lines: string): string;
  /** The last event of a stream that broke off. */
  describeBreak(error: Error): string;
  /** Aborts when the caller has gone away. */
  signal: AbortSignal;
  /** Called once, however the stream ends. */
  onEnd(): void;
}

/** Passes a provider's events on as they come, and shows each to the meter. */
export function relayEvents({
  source,
  meter,
  rewrite,
  describeBreak,
  signal,
  onEnd,
}: EventRelay): ReadableStream {
  const parser = createParser({ onEvent: ({ data }) => feedMeter(meter, data) });
  const decoder = new StringDecoder();
  let partial = "";
  let wanted = true;
  // Closing the connection is what tells the provider to stop generating.
  function hangUp(): void {
    wanted = false;
    source.destroy();
  }

  return new ReadableStream({
    start(controller) {
      function pass(lines: string): void {
        const text = rewrite(lines);
        if (text && wanted) controller.enqueue(Buffer.from(text));
        parser.feed(lines);
      }
      source.on("data", (bytes: Buffer) => {
        const chunk = decoder.write(bytes);
        const end = chunk.lastIndexOf("\n") + 1;
        if (end > 0) pass(partial + chunk.slice(0, end));
        partial = end > 0 ? chunk.slice(end) : partial + chunk;
        if (partial.length > ANSWER_BYTES) source.destroy(tooLarge(ANSWER_BYTES));
        if ((controller.desiredSize ?? 0) < 0) source.pause();
      });
      finished(source, (error) => {
        pass(error ? describeBreak(error) : partial);
        parser.feed("\n\n");
        if (wanted) controller.close();
        onEnd();
      });
      if (signal.aborted) hangUp();
      else signal.addEventListener("abort", hangUp);
    },
    pull: () => void source.resume(),
    cancel: hangUp,
  });
}
