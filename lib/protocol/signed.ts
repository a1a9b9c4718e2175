import { createPublicKey, type KeyObject, sign, verify } from "node:crypto";

/** Signed along with the text, so that one kind of statement cannot pass for another. */
export type Statement = "session" | "snapshot" | "endorsement" | "checkpoint";

/** An Ed25519 signature in base64url is always this long. */
const SIGNATURE_LENGTH = 86;

const bytesOf = (statement: Statement, text: string): Buffer =>
  Buffer.from(`countersign ${statement}\n${text}`);

/** `<signature>.<text>`: readable by a hook with nothing but `node:crypto`, and with no second encoding. */
export function signText(statement: Statement, text: string, privateKey: KeyObject): string {
  return `${sign(null, bytesOf(statement, text), privateKey).toString("base64url")}.${text}`;
}

/** The text, if this public key (base64url, as in a JWK) signed it as that statement. */
export function verifiedText(statement: Statement, signed: string, publicKey: string): string | undefined {
  if (signed[SIGNATURE_LENGTH] !== ".") return undefined;
  const signature = Buffer.from(signed.slice(0, SIGNATURE_LENGTH), "base64url");
  const text = signed.slice(SIGNATURE_LENGTH + 1);
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: publicKey } });
  return verify(null, bytesOf(statement, text), key, signature) ? text : undefined;
}

/** The keys that a pinned key vouches for, through endorsements in order: itself first, the newest last. */
export function endorsedKeys(pinned: string, endorsements: readonly string[]): string[] {
  const keys = [pinned];
  for (const endorsement of endorsements) {
    const next = verifiedText("endorsement", endorsement, keys.at(-1) ?? pinned);
    if (next) keys.push(next);
  }
  return keys;
}
