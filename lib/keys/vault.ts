import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from "node:crypto";

const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what is stored, and keys the digests that must not be open to guessing. */
export class Vault {
  readonly #root: Buffer;
  readonly #sealingKey: Buffer;
  readonly #digestKey: Buffer;

  constructor(root: Buffer) {
    this.#root = root;
    this.#sealingKey = this.derive("sealing");
    this.#digestKey = this.derive("digests");
  }

  /** A key for one purpose that is the same on every replica. */
  derive(purpose: string): Buffer {
    return Buffer.from(hkdfSync("sha256", this.#root, "countersign", purpose, 32));
  }

  /** `place` names the row and column, so that a sealed value does not open when moved to another. */
  seal(text: string, place: string): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#sealingKey, iv).setAAD(Buffer.from(place));
    const body = [cipher.update(text, "utf8"), cipher.final()];
    return Buffer.concat([iv, cipher.getAuthTag(), ...body]).toString("base64url");
  }

  /** Throws if the value was changed, moved, or sealed under another key. */
  open(sealed: string, place: string): string {
    const bytes = Buffer.from(sealed, "base64url");
    const decipher = createDecipheriv("aes-256-gcm", this.#sealingKey, bytes.subarray(0, IV_BYTES), {
      authTagLength: TAG_BYTES,
    });
    decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString();
  }

  digest(text: string): string {
    return createHmac("sha256", this.#digestKey).update(text).digest("hex");
  }
}
