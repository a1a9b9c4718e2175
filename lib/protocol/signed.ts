import { type KeyObject, sign, verify } from "node:crypto";

/** Signed along with the text, so that one kind of statement cannot pass for another. */
export type Statement = "session" | "snapshot" | "endorsement" | "checkpoint";

/** An Ed25519 signature in base64url is always this long. */
const SIGNATURE_LENGTH = 86;

const labelOf = (statement: Statement): string => `countersign ${statement}\n`;

/** `<signature>.<text>`: readable by a hook with nothing but `node:crypto`, and with no second encoding. */
export function signText(statement: Statement, text: string, privateKey: KeyObject): string {
  return `${sign(null, Buffer.from(labelOf(statement) + text), privateKey).toString("base64url")}.${text}`;
}

/**
 * The text's bytes, if this public key (base64url, as in a JWK) signed it as that statement.
 * It writes the label over the signature in `signed`, which saves copying a large text.
 */
export function verifiedBytes(statement: Statement, signed: Buffer, publicKey: string): Buffer | undefined {
  const start = SIGNATURE_LENGTH + 1;
  const head = signed.toString("latin1", 0, start);
  if (head[SIGNATURE_LENGTH] !== ".") return undefined;
  const signature = Buffer.from(head.slice(0, SIGNATURE_LENGTH), "base64url");
  const label = labelOf(statement);
  const labelled = signed.subarray(start - label.length);
  labelled.write(label);
  const key = { format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: publicKey } } as const;
  return verify(null, labelled, key, signature) ? signed.subarray(start) : undefined;
}

export function verifiedText(statement: Statement, signed: string, publicKey: string): string | undefined {
  return verifiedBytes(statement, Buffer.from(signed), publicKey)?.toString();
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
