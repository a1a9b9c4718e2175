import { createPrivateKey, generateKeyPairSync, type KeyObject } from "node:crypto";
import { signText } from "@/lib/protocol/signed";
import type { Row, Tx } from "@/lib/store/types";
import type { Vault } from "./vault";

/** `policy` signs snapshots and session tokens, and is what a machine pins. `audit` signs checkpoints. */
export const KEY_PURPOSES = ["policy", "audit"] as const;
export type KeyPurpose = (typeof KEY_PURPOSES)[number];

export interface SigningKey {
  publicKey: string;
  privateKey: KeyObject;
  /** The public keys of all generations, oldest first. */
  publicKeys: string[];
  /** Each generation's public key, signed by the one before it, oldest first. */
  endorsements: string[];
}

const placeOf = ({ purpose, generation }: Pick<Row.SigningKey, "purpose" | "generation">): string =>
  `SigningKey/${purpose}/${generation}`;

function privateKeyOf(vault: Vault, row: Row.SigningKey): KeyObject {
  return createPrivateKey({ format: "jwk", key: JSON.parse(vault.open(row.sealedPrivateKey, placeOf(row))) });
}

/** Adds the next generation, endorsed by the current one if there is one. Returns its public key. */
export async function addSigningKey(tx: Tx, vault: Vault, purpose: KeyPurpose): Promise<string> {
  const current = await tx.signingKey.findFirst({ where: { purpose }, orderBy: { generation: "desc" } });
  const jwk = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
  const id = { purpose, generation: (current?.generation ?? 0) + 1 };
  const publicKey = String(jwk.x);
  await tx.signingKey.create({
    data: {
      ...id,
      sealedPrivateKey: vault.seal(JSON.stringify(jwk), placeOf(id)),
      endorsement: current && signText("endorsement", publicKey, privateKeyOf(vault, current)),
    },
  });
  return publicKey;
}

export async function readSigningKey(tx: Tx, vault: Vault, purpose: KeyPurpose): Promise<SigningKey> {
  const rows = await tx.signingKey.findMany({ where: { purpose }, orderBy: { generation: "asc" } });
  const current = rows.at(-1);
  if (!current) throw new Error(`The database has no ${purpose} signing key.`);
  // Taken from the sealed key, which the database's owner cannot swap for their own.
  const publicKeyOf = (row: Row.SigningKey): string =>
    String(privateKeyOf(vault, row).export({ format: "jwk" }).x);
  return {
    publicKey: publicKeyOf(current),
    privateKey: privateKeyOf(vault, current),
    publicKeys: rows.map(publicKeyOf),
    endorsements: rows.flatMap((row) => row.endorsement ?? []),
  };
}
