import { LIMITS } from "@/lib/base/limits";

/** Clients and proxies give up on a response that stays silent for a minute. */
export const KEEP_ALIVE_MS = 10_000;

/** A response of server-sent events. */
export class EventStream {
  readonly response: Response;
  #controller?: ReadableStreamDefaultController<Uint8Array>;
  readonly #keepAlive = setInterval(() => this.#write(": keep-alive\n\n"), KEEP_ALIVE_MS);

  /** `onEnd` runs once, whichever side ends the stream. */
  constructor(private readonly onEnd?: () => void) {
    const body = new ReadableStream<Uint8Array>(
      {
        start: (controller) => {
          this.#controller = controller;
        },
        cancel: () => this.#finish(),
      },
      new ByteLengthQueuingStrategy({ highWaterMark: LIMITS.messageBytes }),
    );
    const headers = {
      "content-type": "text/event-stream",
      "cache-control": "no-store",
      "x-accel-buffering": "no",
    };
    this.response = new Response(body, { headers });
    this.#write(": open\n\n");
  }

  /** Left out while the client is not reading, so that it cannot fill the server's memory. */
  send(json: string): void {
    if ((this.#controller?.desiredSize ?? 0) > 0) this.#write(`event: message\ndata: ${json}\n\n`);
  }

  end(last?: string): void {
    if (last) this.#write(`event: message\ndata: ${last}\n\n`);
    this.#controller?.close();
    this.#finish();
  }

  #write(text: string): void {
    this.#controller?.enqueue(Buffer.from(text));
  }

  #finish(): void {
    if (!this.#controller) return;
    this.#controller = undefined;
    clearInterval(this.#keepAlive);
    this.onEnd?.();
  }
}
