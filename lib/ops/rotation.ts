import { readFileSync, renameSync } from "node:fs";
import { takeCheckpoint } from "@/lib/audit/checkpoints";
import { Refusal } from "@/lib/base/errors";
import { type Actor, changeConfig } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { createKeyFile, masterKeyFile, parseMasterKey, readMasterKey } from "@/lib/keys/master-key";
import { addSigningKey, type KeyPurpose } from "@/lib/keys/signing-keys";
import { openVaultKey, sealVaultKey } from "@/lib/keys/unlock";

/** Signs with a new key from now on. The old one endorses it, so whoever pinned the old one follows. */
export async function rotateSigningKey(core: Core, actor: Actor, purpose: KeyPurpose): Promise<string> {
  const publicKey = await changeConfig(core, async (tx, note) => {
    const added = await addSigningKey(tx, core.vault, purpose);
    // Replicas remember the session tokens that they have accepted, and must forget those of the old key.
    await tx.workspace.updateMany({ data: { identityVersion: { increment: 1 } } });
    note({ ...actor, kind: "key.rotated", target: purpose, details: { publicKey: added } });
    return added;
  });
  await takeCheckpoint(core);
  return publicKey;
}

function reseal(core: Core, actor: Actor, newKey: Buffer): Promise<void> {
  return core.audit.transaction(async (tx, note) => {
    const vaultKey = openVaultKey(
      (await tx.workspace.findFirstOrThrow()).sealedVaultKey,
      readMasterKey(core.settings),
    );
    await tx.workspace.updateMany({ data: { sealedVaultKey: sealVaultKey(vaultKey, newKey) } });
    note({ ...actor, kind: "key.rotated", target: "master" });
  });
}

/** Puts the vault under a new master key. Running replicas go on. Returns what the operator must do next. */
export async function rotateMasterKey(core: Core, actor: Actor): Promise<string> {
  const { STRAZA_MASTER_KEY, STRAZA_NEW_MASTER_KEY } = process.env;
  if (STRAZA_MASTER_KEY) {
    if (!STRAZA_NEW_MASTER_KEY) {
      throw new Refusal("BAD_REQUEST", "Set STRAZA_NEW_MASTER_KEY to the output of: openssl rand -hex 32");
    }
    await reseal(core, actor, parseMasterKey(STRAZA_NEW_MASTER_KEY, "STRAZA_NEW_MASTER_KEY"));
    return "Set STRAZA_MASTER_KEY to the new key on every replica before its next start.";
  }
  // The new key is on disk before the database needs it, so a crash in between loses neither.
  const file = masterKeyFile(core.settings);
  const next = `${file}.new`;
  createKeyFile(next);
  await reseal(core, actor, parseMasterKey(readFileSync(next, "utf8"), next));
  renameSync(next, file);
  return `${file} holds the new key. Copy it to every other replica before its next start.`;
}
