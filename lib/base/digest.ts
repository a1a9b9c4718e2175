import { hash, randomBytes } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text, "hex");
}

/** 256 random bits that are safe in a URL, a header and a shell word. */
export function randomSecret(): string {
  return randomBytes(32).toString("hex");
}
