const FIRST_WAIT_MS = 250;
const MAX_WAIT_MS = 30_000;
/** A server that lasted this long starts again with a clean record. */
const STEADY_MS = 10_000;

/** Spaces out the starts of a server that keeps failing. The first restart is immediate. */
export class BackOff {
  #failures = 0;
  #last?: { until: number; cause: string };

  /** The last failure's cause, for as long as the next start must wait. */
  get cause(): string | undefined {
    return this.#last && this.#last.until > Date.now() ? this.#last.cause : undefined;
  }

  failed(cause: string, ranForMs: number): void {
    if (ranForMs > STEADY_MS) this.#failures = 0;
    const wait = this.#failures === 0 ? 0 : FIRST_WAIT_MS * 2 ** (this.#failures - 1);
    this.#failures++;
    this.#last = { until: Date.now() + Math.min(wait, MAX_WAIT_MS), cause };
  }
}
