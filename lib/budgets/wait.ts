import type { Core } from "@/lib/core/core";
import type { Topic } from "@/lib/store/bus";

/** A notice can be lost, so a waiter also looks by itself this often. */
const LOOK_MS = 1000;

/** One caller's wait. It hears notices from its creation on, so none is missed between two looks. */
export class Wait {
  readonly #heard = new Set<string | undefined>();
  readonly #until: number;
  readonly close: () => void;
  #wake?: () => void;

  constructor(
    private readonly core: Core,
    topic: Topic,
    milliseconds: number,
    private readonly callerGone?: AbortSignal,
  ) {
    this.#until = performance.now() + milliseconds;
    const wake = (): void => this.#wake?.();
    const unsubscribe = core.bus.subscribe(topic, (id) => {
      this.#heard.add(id);
      wake();
    });
    const signals = [callerGone, core.jobs.stopping];
    for (const signal of signals) signal?.addEventListener("abort", wake);
    this.close = () => {
      unsubscribe();
      for (const signal of signals) signal?.removeEventListener("abort", wake);
    };
  }

  /** Resolves with true when it is time to look again, and with false when the wait is over. */
  async next(id?: string): Promise<boolean> {
    const lookAt = performance.now() + LOOK_MS;
    for (;;) {
      const now = performance.now();
      if (now >= this.#until || this.callerGone?.aborted || this.core.jobs.stopping.aborted) return false;
      const heard = id === undefined ? this.#heard.size > 0 : this.#heard.has(id);
      this.#heard.clear();
      if (heard || now >= lookAt) return true;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, Math.min(lookAt, this.#until) - now);
      });
      clearTimeout(timer);
    }
  }
}
