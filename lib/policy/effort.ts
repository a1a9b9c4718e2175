import { LIMITS } from "@/lib/base/limits";

/** Its message names the limit. */
export class PastLimit extends Error {}

export const TOO_DEEP = `${LIMITS.nestingDepth} levels of nesting`;

/** A step is about as much work as reading one word. */
const MOST_STEPS = 2_000_000;

/** Bounds the work of one decision, so that no input can hold up a hook until its harness gives up. */
export class Effort {
  #steps = 0;
  #depth = 0;

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS) throw new PastLimit("2 million steps of analysis for one call");
  }

  /** Charges for one pass over a text. */
  scan(text: string): void {
    this.spend(1 + (text.length >> 4));
  }

  nested<T>(work: () => T): T {
    if (++this.#depth > LIMITS.nestingDepth) throw new PastLimit(TOO_DEEP);
    const result = work();
    this.#depth--;
    return result;
  }
}
