import { LRUCache } from "lru-cache";
import type { App } from "@/lib/documents/kinds/app";

/** A token bucket for each user of each App. It holds one second's calls, and at least one. */
export class RateLimiter {
  readonly #buckets = new LRUCache<string, { tokens: number; at: number }>({ max: 50_000 });

  /** Takes one call's token, and says whether there was one. */
  admits({ metadata, spec }: App, user: string, now = performance.now()): boolean {
    const { rps } = spec.limits;
    if (rps === undefined) return true;
    const key = `${metadata.name} ${user}`;
    const capacity = Math.max(1, rps);
    const last = this.#buckets.get(key) ?? { tokens: capacity, at: now };
    const tokens = Math.min(capacity, last.tokens + ((now - last.at) / 1000) * rps);
    const admitted = tokens >= 1;
    this.#buckets.set(key, { tokens: admitted ? tokens - 1 : tokens, at: now });
    return admitted;
  }
}
