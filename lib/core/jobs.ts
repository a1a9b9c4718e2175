import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";

/** Background work. Every replica runs every job, so a job must be safe to run twice at once. */
export class Jobs {
  readonly #stop = new AbortController();
  readonly #running = new Set<Promise<void>>();

  constructor(private readonly log: Logger) {
    setMaxListeners(0, this.#stop.signal);
  }

  /** Aborts when the server begins to stop: the cue to answer held calls and end streams. */
  get stopping(): AbortSignal {
    return this.#stop.signal;
  }

  /** Runs work that nobody awaits. A failure is logged, and a stop waits for it. */
  run(name: string, work: () => Promise<unknown>): Promise<void> {
    const running: Promise<void> = work()
      .then(
        () => {},
        (err) => this.log.error({ job: name, err }, "A background job failed"),
      )
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  /** Runs work now, and again that long after each run ends, until the server stops. */
  every(name: string, milliseconds: number, work: () => Promise<unknown>): void {
    void this.run(name, async () => {
      while (!this.stopping.aborted) {
        await this.run(name, work);
        await sleep(milliseconds, undefined, { signal: this.stopping }).catch(() => {});
      }
    });
  }

  beginStop(): void {
    this.#stop.abort();
  }

  async finish(): Promise<void> {
    this.beginStop();
    while (this.#running.size > 0) await Promise.all(this.#running);
  }
}
