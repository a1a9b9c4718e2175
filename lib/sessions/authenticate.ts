import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { findToken } from "@/lib/identity/tokens";
import { identityCache } from "@/lib/live/identity-cache";
import type { LiveState } from "@/lib/live/live";
import { readSessionToken } from "@/lib/protocol/session-token";
import { type Agent, readStanding, sessionEnded } from "./standing";
import { STANDING_MS } from "./standing-cache";

interface Known {
  agent: Agent;
  expiresAt: number;
}

const cached = identityCache<Known>(STANDING_MS);

async function lookUp({ db }: Core, { config }: LiveState, bearer: string): Promise<Known> {
  const claims = readSessionToken(bearer, config.signingKey.publicKey);
  if (claims) return { agent: await readStanding(db, claims.session), expiresAt: claims.expiresAt };
  const token = await findToken(db, bearer, ["gateway"]);
  return { agent: await readStanding(db, token.id), expiresAt: token.expiresAt.getTime() };
}

/** Spares a new session's first call the lookup. `state` must be from before its standing was read. */
export function rememberAgent(state: LiveState, bearer: string, known: Known): void {
  void cached(state, bearer, async () => known);
}

/**
 * The agent behind a session token or a gateway token. After the first call with a token, this reads no
 * database, and returns the same object, for a minute or until an identity changes.
 */
export async function authenticateAgent(core: Core, bearer: string | undefined): Promise<Agent> {
  if (!bearer)
    throw new Refusal("UNAUTHORIZED", "Send a gateway token as the Bearer credential, or use straza mcp.");
  const state = await core.live.current();
  const { agent, expiresAt } = await cached(state, bearer, () => lookUp(core, state, bearer));
  if (state.identity.ended.has(agent.session)) throw sessionEnded();
  if (expiresAt > Date.now()) return agent;
  throw new Refusal("UNAUTHORIZED", "The token has expired. Renew it, or ask for a new one.");
}
