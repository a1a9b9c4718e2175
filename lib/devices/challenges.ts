import { hash } from "node:crypto";
import { randomSecret } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { canonicalJson } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import type { Tx } from "@/lib/store/types";
import type { Challenge, Claim } from "./shapes";

/** Long enough to find a phone and unlock it. */
const LIFETIME_MS = 5 * 60 * 1000;

export type Statement = Pick<Challenge, "statement" | "hash">;

/** Passkeys belong to the public address's host name. */
export const relyingParty = (core: Core): string => new URL(core.settings.server.publicUrl).hostname;

function statementOf(core: Core, user: string, claim: Claim, challenge: string): Statement {
  const statement = canonicalJson({ ...claim, server: core.settings.server.publicUrl, user, challenge });
  return { statement, hash: hash("sha256", statement, "base64url") };
}

/** Takes the claim on trust: what counts is the statement that `spendChallenge` builds from the facts. */
export function issueChallenge(core: Core, user: string, claim: Claim): Promise<Challenge> {
  return core.db.$transaction(async (tx) => {
    const now = await core.store.now(tx);
    const challenge = randomSecret();
    await tx.deviceChallenge.deleteMany({ where: { expiresAt: { lte: now } } });
    await tx.deviceChallenge.create({
      data: { id: challenge, user, expiresAt: new Date(now.getTime() + LIFETIME_MS) },
    });
    const passkeys = await tx.device.findMany({
      where: { user, kind: "passkey", admittedAt: { not: null }, revokedAt: null },
    });
    return {
      challenge,
      ...statementOf(core, user, claim, challenge),
      rpId: relyingParty(core),
      passkeys: passkeys.map(({ credentialId, transports }) => ({
        id: credentialId ?? "",
        type: "public-key",
        transports: JSON.parse(transports),
      })),
    };
  });
}

/** Uses a challenge up, and returns what must have been signed. Of racing callers, one gets it. */
export async function spendChallenge(
  core: Core,
  tx: Tx,
  user: string,
  claim: Claim,
  challenge: string,
): Promise<Statement> {
  const { count } = await tx.deviceChallenge.deleteMany({
    where: { id: challenge, user, expiresAt: { gt: await core.store.now(tx) } },
  });
  if (count === 0) {
    throw new Refusal("FORBIDDEN", "This signature was already used, or came too late. Sign again.");
  }
  return statementOf(core, user, claim, challenge);
}
