import { LRUCache } from "lru-cache";
import type { LiveState } from "./live";

export type IdentityCache<T> = (state: LiveState, key: string, read: () => Promise<T>) => Promise<T>;

/**
 * Remembers reads for so long at most, and only until a user, token, machine, session or secret changes on
 * any replica. Callers that ask at once share one read, and a read that failed is not remembered.
 */
export function identityCache<T>(ttl: number): IdentityCache<T> {
  const caches = new WeakMap<LiveState["identity"], LRUCache<string, Promise<T>>>();
  return ({ identity }, key, read) => {
    // A size, unlike `max`, allocates nothing ahead, and each change of an identity makes a new cache.
    const cache = caches.get(identity) ?? new LRUCache({ maxSize: 20_000, sizeCalculation: () => 1, ttl });
    caches.set(identity, cache);
    let value = cache.get(key);
    if (!value) {
      value = read();
      cache.set(key, value);
      value.catch(() => cache.delete(key));
    }
    return value;
  };
}
