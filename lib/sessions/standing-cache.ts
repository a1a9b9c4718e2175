import type { Core } from "@/lib/core/core";
import { identityCache } from "@/lib/live/identity-cache";

/** Standing can also lapse by time alone, as when a person is overdue at the identity provider. */
export const STANDING_MS = 60_000;

/** Remembers what a credential stands for. Any change to an identity leaves all the old answers behind. */
export function cachedByCredential<T>(
  lookUp: (core: Core, credential: string) => Promise<T>,
): (core: Core, credential: string) => Promise<T> {
  const cached = identityCache<T>(STANDING_MS);
  return async (core, credential) => {
    const state = await core.live.current();
    return cached(state, credential, () => lookUp(core, credential));
  };
}
