import type { KeyObject } from "node:crypto";
import type { Subject } from "@/lib/policy/types";
import { signText, verifiedText } from "./signed";

/** What the server vouches for until `expiresAt`. Times are milliseconds since 1970. */
export interface SessionClaims {
  session: string;
  subject: Subject;
  issuedAt: number;
  expiresAt: number;
}

export function writeSessionToken(claims: SessionClaims, privateKey: KeyObject): string {
  return signText("session", Buffer.from(JSON.stringify(claims)).toString("base64url"), privateKey);
}

/** The claims, expired or not, if that key signed them. */
export function readSessionToken(token: string, publicKey: string): SessionClaims | undefined {
  const text = verifiedText("session", token, publicKey);
  return text === undefined ? undefined : JSON.parse(Buffer.from(text, "base64url").toString());
}
