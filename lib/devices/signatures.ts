import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Tx } from "@/lib/store/types";
import { spendChallenge } from "./challenges";
import { checkSignature } from "./keys";
import type { Claim, DecisionClaim, Device, Signature } from "./shapes";

/** For the audit: all that it takes to check a signature again without this server. */
export interface Proof {
  device: string;
  deviceName: string;
  kind: Device["kind"];
  publicKey: string;
  statement: string;
  signature: string;
  /** A passkey signs these two, and the second holds the statement's hash. */
  authenticatorData?: string;
  clientDataJSON?: string;
}

const notActive = (): Refusal =>
  new Refusal(
    "FORBIDDEN",
    "That is not an active device of yours: it is revoked, not yet admitted or unknown. See Devices on the self-service page.",
  );

/** Refuses unless an active device of this user signed this claim, and uses the challenge up. */
export async function verifyClaim(
  core: Core,
  tx: Tx,
  user: string,
  claim: Claim,
  signature: Signature,
): Promise<Proof> {
  const { kind } = signature;
  const named = kind === "browser" ? { id: signature.device } : { credentialId: signature.assertion.id };
  const where = { ...named, user, kind, admittedAt: { not: null }, revokedAt: null };
  const device = await tx.device.findFirst({ where });
  if (!device) throw notActive();

  const statement = await spendChallenge(core, tx, user, claim, signature.challenge);
  const { counter } = await checkSignature(core, device, signature, statement);
  // Conditional, so that a revocation that committed meanwhile wins.
  const { count } = await tx.device.updateMany({ where, data: { counter, lastUsedAt: new Date() } });
  if (count === 0) throw notActive();

  return {
    device: device.id,
    deviceName: device.name,
    kind,
    publicKey: device.publicKey,
    statement: statement.statement,
    ...(kind === "browser" ? { signature: signature.value } : signature.assertion.response),
  };
}

/** Call it inside the transaction that stores the vote, with the digest that is stored with the request. */
export async function verifyDecision(
  core: Core,
  tx: Tx,
  { user, ref, digest, verdict }: DecisionClaim & { user: string },
  signature: Signature | undefined,
  { requirePasskey = false } = {},
): Promise<Proof> {
  const page = `${core.settings.server.publicUrl}/self-service/`;
  if (requirePasskey && signature?.kind !== "passkey") {
    throw new Refusal("FORBIDDEN", `This decision must be signed with a passkey. Decide it at ${page}`);
  }
  if (!signature) {
    throw new Refusal(
      "FORBIDDEN",
      `A decision on your own call must be signed by one of your devices. Decide it at ${page}`,
    );
  }
  return verifyClaim(core, tx, user, { act: "decide", ref, digest, verdict }, signature);
}
