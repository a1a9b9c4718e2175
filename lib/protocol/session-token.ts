import type { KeyObject } from "node:crypto";
import type { LocalDefault, Subject } from "@/lib/policy/types";
import type { ArgumentPrivacy } from "./audit-entry";
import { signText, verifiedText } from "./signed";
import type { SnapshotVersion } from "./snapshot";

/** What the server vouches for until `expiresAt`. Times are milliseconds since 1970. */
export interface SessionClaims {
  session: string;
  subject: Subject;
  workspace?: string;
  issuedAt: number;
  expiresAt: number;
  /** How long after that the machine may go on deciding while the server is out of reach. */
  graceSeconds: number;
  /** The oldest snapshot that the session may decide by. */
  snapshot: SnapshotVersion;
  /** Settings travel here, since they can change while the snapshot's version stays. */
  localDefault: LocalDefault;
  privacy: ArgumentPrivacy;
}

export function writeSessionToken(claims: SessionClaims, privateKey: KeyObject): string {
  return signText("session", Buffer.from(JSON.stringify(claims)).toString("base64url"), privateKey);
}

/** The claims, expired or not, if that key signed them. */
export function readSessionToken(token: string, publicKey: string): SessionClaims | undefined {
  const text = verifiedText("session", token, publicKey);
  return text === undefined ? undefined : JSON.parse(Buffer.from(text, "base64url").toString());
}
