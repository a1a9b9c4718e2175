import { z } from "zod";

const base64url = z.base64url().max(16_384);
const challenge = z.string().regex(/^[\da-f]{64}$/, "give the challenge that the server issued");
const id = z.string().regex(/^[\w-]{1,1400}$/, "give the id as the server gave it");

export const deviceId = id;

/** What a person puts their signature to. */
export const claimSchema = z.discriminatedUnion("act", [
  z.object({
    act: z.literal("decide"),
    ref: z.string().max(100),
    digest: z.string().max(200),
    verdict: z.enum(["approve", "deny"]),
  }),
  z.object({ act: z.literal("admit"), device: deviceId }),
  z.object({ act: z.literal("add") }),
]);
export type Claim = z.infer<typeof claimSchema>;
export type DecisionClaim = Omit<Extract<Claim, { act: "decide" }>, "act">;

/** The parts of a `PublicKeyCredential` that both ceremonies share. */
const credential = z.object({
  id,
  rawId: id,
  type: z.literal("public-key"),
  clientExtensionResults: z.object({}),
});

const transportsSchema = z
  .array(z.enum(["ble", "cable", "hybrid", "internal", "nfc", "smart-card", "usb"]))
  .max(10)
  // Only a hint, and browsers add new ones.
  .catch([]);

/** A device's answer to a challenge. */
export const signatureSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("browser"), challenge, device: deviceId, value: base64url }),
  z.object({
    kind: z.literal("passkey"),
    challenge,
    assertion: credential.extend({
      response: z.object({ clientDataJSON: base64url, authenticatorData: base64url, signature: base64url }),
    }),
  }),
]);
export type Signature = z.infer<typeof signatureSchema>;

const name = z
  .string()
  .trim()
  .regex(/^\P{C}{1,60}$/u, "use 1 to 60 characters, without control characters");

/** A new public key, with proof that the caller holds its private half. */
export const newDeviceSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("browser"), name, challenge, publicKey: base64url, value: base64url }),
  z.object({
    kind: z.literal("passkey"),
    name,
    challenge,
    attestation: credential.extend({
      response: z.object({
        clientDataJSON: base64url,
        attestationObject: base64url,
        transports: transportsSchema.optional(),
      }),
    }),
  }),
]);
export type NewDevice = z.infer<typeof newDeviceSchema>;

export const challengeSchema = z.object({
  challenge,
  statement: z.string().describe("The text that a browser's key signs."),
  hash: z.string().describe("Its SHA-256 as base64url: a passkey's WebAuthn challenge."),
  rpId: z.string(),
  passkeys: z.array(
    z.object({ id: z.string(), type: z.literal("public-key"), transports: transportsSchema }),
  ),
});
export type Challenge = z.infer<typeof challengeSchema>;

export const deviceSchema = z.object({
  id: z.string(),
  user: z.string(),
  kind: z.enum(["browser", "passkey"]),
  name: z.string(),
  state: z.enum(["waiting", "active", "revoked"]),
  keyId: z.string().describe("A browser's public key, or a passkey's credential id."),
  code: z.string().describe("Shown on the new device and where it is admitted, to be compared."),
  createdAt: z.date(),
  lastUsedAt: z.date().nullable(),
  revokedAt: z.date().nullable(),
});
export type Device = z.infer<typeof deviceSchema>;
