import { LRUCache } from "lru-cache";
import type { Core } from "@/lib/core/core";
import type { LiveState } from "@/lib/live/live";

/** Standing can also lapse by time alone, as when a person is overdue at the identity provider. */
const LONGEST_MS = 60_000;

/** Remembers what a credential stands for. Any change to an identity leaves all the old answers behind. */
export function cachedByCredential<T>(
  lookUp: (core: Core, credential: string, state: LiveState) => Promise<T>,
): (core: Core, credential: string) => Promise<T> {
  const caches = new WeakMap<LiveState["identity"], LRUCache<string, Promise<T>>>();
  return async (core, credential) => {
    const state = await core.live.current();
    const cache =
      caches.get(state.identity) ??
      new LRUCache({ maxSize: 20_000, sizeCalculation: () => 1, ttl: LONGEST_MS });
    caches.set(state.identity, cache);
    let known = cache.get(credential);
    if (!known) {
      known = lookUp(core, credential, state);
      cache.set(credential, known);
      known.catch(() => cache.delete(credential));
    }
    return known;
  };
}
