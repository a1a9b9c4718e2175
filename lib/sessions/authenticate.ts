import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { findToken } from "@/lib/identity/tokens";
import { readSessionToken } from "@/lib/protocol/session-token";
import { type Agent, readStanding } from "./standing";
import { cachedByCredential } from "./standing-cache";

const lookUp = cachedByCredential(async (core, bearer, { config }) => {
  const claims = readSessionToken(bearer, config.signingKey.publicKey);
  if (claims) return { agent: await readStanding(core.db, claims.session), expiresAt: claims.expiresAt };
  const token = await findToken(core.db, bearer, ["gateway"]);
  return { agent: await readStanding(core.db, token.id), expiresAt: token.expiresAt.getTime() };
});

/**
 * The agent behind a session token or a gateway token. After the first call with a token, this reads no
 * database, and returns the same object, for a minute or until an identity changes.
 */
export async function authenticateAgent(core: Core, bearer: string | undefined): Promise<Agent> {
  if (!bearer)
    throw new Refusal("UNAUTHORIZED", "Send a gateway token as the Bearer credential, or use straza mcp.");
  const { agent, expiresAt } = await lookUp(core, bearer);
  if (expiresAt > Date.now()) return agent;
  throw new Refusal("UNAUTHORIZED", "The token has expired. Renew it, or ask for a new one.");
}
