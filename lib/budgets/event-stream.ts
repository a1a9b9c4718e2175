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
  /** When the call was sent, by `performance.now()`. */
  sentAt: number;
  /** Asked when the caller has gone away: whether to read on for the usage, as no guess would do. */
  needsUsage(): boolean;
  /** Called once, however the stream ends, with how long the model may have worked unseen. */
  onEnd(hiddenMs: number): void;
}

/** Passes a provider's events on as they come, and shows each to the meter. */
export function relayEvents({
  source,
  meter,
  rewrite,
  describeBreak,
  signal,
  sentAt,
  needsUsage,
  onEnd,
}: EventRelay): ReadableStream {
  const parser = createParser({ onEvent: ({ data }) => feedMeter(meter, data) });
  const decoder = new StringDecoder();
  let partial = "";
  let wanted = true;
  /** The last line passed on was data, so an event is waiting for its blank line. */
  let afterData = false;
  let hiddenMs = 0;
  let clockedAt = sentAt;
  let heldUp = false;

  /** The model also works unseen while a slow caller holds the stream up. */
  function clock(): void {
    const now = performance.now();
    if (meter.hiding || heldUp) hiddenMs += now - clockedAt;
    clockedAt = now;
  }

  function hangUp(): void {
    if (!wanted) return;
    wanted = false;
    // Closing the connection is what tells the provider to stop generating.
    if (needsUsage()) source.resume();
    else source.destroy();
  }

  return new ReadableStream({
    start(controller) {
      function pass(lines: string): void {
        const text = rewrite(lines);
        if (text && wanted) controller.enqueue(Buffer.from(text));
        afterData = lines.startsWith("data:", lines.lastIndexOf("\n", lines.length - 2) + 1);
        parser.feed(lines);
      }
      source.on("data", (bytes: Buffer) => {
        clock();
        const chunk = decoder.write(bytes);
        const end = chunk.lastIndexOf("\n") + 1;
        if (end > 0) pass(partial + chunk.slice(0, end));
        partial = end > 0 ? chunk.slice(end) : partial + chunk;
        if (partial.length > ANSWER_BYTES) source.destroy(tooLarge(ANSWER_BYTES));
        heldUp = wanted && (controller.desiredSize ?? 0) < 0;
        if (heldUp) source.pause();
      });
      finished(source, (error) => {
        clock();
        if (!error) pass(partial);
        // A blank line after an event's name alone would hand the SDK an event without JSON.
        else if (wanted) controller.enqueue(Buffer.from((afterData ? "\n" : "") + describeBreak(error)));
        parser.feed("\n\n");
        if (wanted) controller.close();
        wanted = false;
        onEnd(hiddenMs);
      });
      if (signal.aborted) hangUp();
      else signal.addEventListener("abort", hangUp);
    },
    pull() {
      clock();
      heldUp = false;
      source.resume();
    },
    cancel: hangUp,
  });
}
