import { LRUCache } from "lru-cache";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { findToken } from "@/lib/identity/tokens";
import type { LiveState } from "@/lib/live/live";
import { readSessionToken } from "@/lib/protocol/session-token";
import { type Agent, readStanding } from "./standing";

interface Known {
  agent: Agent;
  expiresAt: number;
}

/** One cache for each version of the identities, so that any change leaves the old answers behind. */
const caches = new WeakMap<LiveState["identity"], LRUCache<string, Promise<Known>>>();

async function lookUp(core: Core, state: LiveState, bearer: string): Promise<Known> {
  const claims = readSessionToken(bearer, state.config.signingKey.publicKey);
  if (claims) return { agent: await readStanding(core.db, claims.session), expiresAt: claims.expiresAt };
  const token = await findToken(core.db, bearer, ["gateway"]);
  return { agent: await readStanding(core.db, token.id), expiresAt: token.expiresAt.getTime() };
}

/**
 * The agent behind a session token or a gateway token. After the first call with a token, this reads no
 * database, and returns the same object, until an identity changes.
 */
export async function authenticateAgent(core: Core, bearer: string | undefined): Promise<Agent> {
  if (!bearer)
    throw new Refusal("UNAUTHORIZED", "Send a gateway token as the Bearer credential, or use straza mcp.");
  const state = await core.live.current();
  const cache = caches.get(state.identity) ?? new LRUCache({ max: 20_000 });
  caches.set(state.identity, cache);

  let known = cache.get(bearer);
  if (!known) {
    known = lookUp(core, state, bearer);
    cache.set(bearer, known);
    known.catch(() => cache.delete(bearer));
  }
  const { agent, expiresAt } = await known;
  if (expiresAt <= Date.now())
    throw new Refusal("UNAUTHORIZED", "The token has expired. Renew it, or ask for a new one.");
  return agent;
}
