import { createPublicKey, verify } from "node:crypto";
import type { RegistrationResponseJSON } from "@simplewebauthn/server";
import { messageOf, Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Row } from "@/lib/store/types";
import { relyingParty, type Statement } from "./challenges";
import type { NewDevice, Signature } from "./shapes";

export type Key = Pick<Row.Device, "publicKey"> &
  Partial<Pick<Row.Device, "credentialId" | "counter" | "transports">>;

const bytes = (base64url: string): Uint8Array<ArrayBuffer> => Buffer.from(base64url, "base64url");

/** Loaded on first use, as a server without passkeys has no need of its certificate parsers. */
const webAuthn = (): Promise<typeof import("@simplewebauthn/server")> => import("@simplewebauthn/server");

function ceremony(
  core: Core,
  { hash }: Statement,
): {
  expectedChallenge: string;
  expectedOrigin: string;
  expectedRPID: string;
  requireUserVerification: true;
} {
  return {
    expectedChallenge: hash,
    expectedOrigin: core.settings.server.publicUrl,
    expectedRPID: relyingParty(core),
    requireUserVerification: true,
  };
}

function browserSigned(publicKey: string, value: string, { statement }: Statement): boolean {
  const key = createPublicKey({ key: Buffer.from(publicKey, "base64url"), format: "der", type: "spki" });
  if (key.asymmetricKeyDetails?.namedCurve !== "prime256v1")
    throw new Error("the key is not on the curve P-256");
  return verify("sha256", Buffer.from(statement), { key, dsaEncoding: "ieee-p1363" }, bytes(value));
}

/** A check may return nothing or throw. Either way the caller gets one kind of refusal. */
async function orRefuse<T>(check: () => Promise<T | false>): Promise<T> {
  const refuse = (cause: string): never => {
    throw new Refusal("FORBIDDEN", `The signature is not valid: ${cause}. Reload the page and sign again.`);
  };
  const result = await check().catch((error) => refuse(messageOf(error)));
  return result || refuse("it was made with another key, or for something else");
}

/**
 * Who made a passkey does not matter here. Given certificates, the library would fetch whatever revocation
 * list they name, before it knows whose they are and with no time limit.
 */
async function withoutCertificates(attestation: RegistrationResponseJSON): Promise<RegistrationResponseJSON> {
  const { decodeAttestationObject, isoCBOR } = await import("@simplewebauthn/server/helpers");
  const given = decodeAttestationObject(bytes(attestation.response.attestationObject));
  const bare = isoCBOR.encode(
    new Map<string, Parameters<typeof isoCBOR.encode>[0]>([
      ["fmt", "none"],
      ["attStmt", new Map()],
      ["authData", given.get("authData")],
    ]),
  );
  const attestationObject = Buffer.from(bare).toString("base64url");
  return { ...attestation, response: { ...attestation.response, attestationObject } };
}

/** The key of a new device, once it has answered the challenge. */
export function checkNewKey(core: Core, device: NewDevice, statement: Statement): Promise<Key> {
  return orRefuse(async () => {
    if (device.kind === "browser") {
      const { publicKey, value } = device;
      return browserSigned(publicKey, value, statement) && { publicKey };
    }
    const { registrationInfo } = await (await webAuthn()).verifyRegistrationResponse({
      ...ceremony(core, statement),
      response: await withoutCertificates(device.attestation),
    });
    if (!registrationInfo) return false;
    const { id, publicKey, counter, transports = [] } = registrationInfo.credential;
    return {
      publicKey: Buffer.from(publicKey).toString("base64url"),
      credentialId: id,
      counter: BigInt(counter),
      transports: JSON.stringify(transports),
    };
  });
}

/** Refuses unless the device signed the statement. Returns the counter to keep. */
export function checkSignature(
  core: Core,
  device: Row.Device,
  signature: Signature,
  statement: Statement,
): Promise<{ counter: number }> {
  return orRefuse(async () => {
    if (signature.kind === "browser") {
      return browserSigned(device.publicKey, signature.value, statement) && { counter: 0 };
    }
    const { assertion } = signature;
    const { verified, authenticationInfo } = await (await webAuthn()).verifyAuthenticationResponse({
      ...ceremony(core, statement),
      response: assertion,
      credential: { id: assertion.id, publicKey: bytes(device.publicKey), counter: Number(device.counter) },
    });
    return verified && { counter: authenticationInfo.newCounter };
  });
}
