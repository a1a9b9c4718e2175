import { randomSecret } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import type { Db } from "@/lib/store/types";
import { createMasterKey, type KeyPlace, readMasterKey } from "./master-key";
import { addSigningKey, KEY_PURPOSES } from "./signing-keys";
import { Vault } from "./vault";

const PLACE = "Workspace/sealedVaultKey";

export function openVaultKey(sealed: string, masterKey: Buffer): string {
  try {
    return new Vault(masterKey).open(sealed, PLACE);
  } catch {
    throw new Refusal(
      "FORBIDDEN",
      "This master key is not the one that the data was encrypted under. Give every replica the same one: set STRAZA_MASTER_KEY to the contents of the first server's master.key. If a rotation was cut short, the key is in master.key.new.",
    );
  }
}

export function sealVaultKey(vaultKey: string, masterKey: Buffer): string {
  return new Vault(masterKey).seal(vaultKey, PLACE);
}

/** Opens the vault with the master key. In an empty database, first makes the workspace and its keys. */
export async function unlockVault(db: Db, place: KeyPlace): Promise<Vault> {
  if ((await db.workspace.count()) === 0) createMasterKey(place);
  const masterKey = readMasterKey(place);
  return db.$transaction(async (tx) => {
    const created = await tx.$executeRaw`
      INSERT INTO "Workspace" ("id", "sealedVaultKey") VALUES (1, ${sealVaultKey(randomSecret(), masterKey)})
      ON CONFLICT DO NOTHING`;
    const { sealedVaultKey } = await tx.workspace.findFirstOrThrow();
    const vault = new Vault(Buffer.from(openVaultKey(sealedVaultKey, masterKey), "hex"));
    if (created) for (const purpose of KEY_PURPOSES) await addSigningKey(tx, vault, purpose);
    return vault;
  });
}
