import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { heldCheckpointFile } from "@/lib/audit/checkpoints";
import { Refusal } from "@/lib/base/errors";
import { readMasterKey } from "@/lib/keys/master-key";
import { openVaultKey } from "@/lib/keys/unlock";
import type { LoadedSettings } from "@/lib/settings/schema";
import { pendingMigrations } from "@/lib/store/migrations";
import { openTransfer } from "@/lib/store/open";
import type { TablePage } from "@/lib/store/transfer";
import { backupLines, readBackup } from "./backup-format";

/** Writes the database as of one moment, while servers go on. The file appears only once it is whole. */
export async function backUp(settings: LoadedSettings, file: string): Promise<void> {
  if (existsSync(file)) throw new Refusal("CONFLICT", `${file} exists already. Name a new file.`);
  const partial = `${file}.partial`;
  const dump = (await openTransfer(settings)).dump();
  try {
    await pipeline(
      backupLines(dump),
      createGzip({ level: 3 }),
      createWriteStream(partial, { mode: 0o600, flush: true }),
    );
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}

/** Passes the pages on, and stops the restore if this master key would not open what they hold. */
async function* checked(
  items: AsyncIterable<string | TablePage>,
  masterKey: Buffer,
): AsyncGenerator<TablePage> {
  for await (const page of items) {
    if (typeof page === "string") continue;
    if (page.table === "Workspace") {
      openVaultKey(String(page.values[0]?.[page.columns.indexOf("sealedVaultKey")]), masterKey);
    }
    yield page;
  }
}

/** An epoch is a time, so that it rises even when an older backup is restored after a newer one. */
const newEpoch = (): number => Math.floor((Date.now() - Date.UTC(2026, 0)) / 1000);

/** Fills an empty database of either kind. The next start migrates it, and ends what was open in it. */
export async function restore(settings: LoadedSettings, file: string): Promise<void> {
  const items = readBackup(file);
  const { value: migration } = await items.next();
  if (typeof migration !== "string")
    throw new Refusal("BAD_REQUEST", `${file} is empty. Use another backup.`);
  pendingMigrations("sqlite", [migration]);

  mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
  const startEpoch = `UPDATE "Workspace" SET "restoring" = TRUE,
    "epoch" = CASE WHEN "epoch" < ${newEpoch()} THEN ${newEpoch()} ELSE "epoch" + 1 END`;
  await (await openTransfer(settings)).load(migration, checked(items, readMasterKey(settings)), startEpoch);
  rmSync(heldCheckpointFile(settings.dataDir), { force: true });
}
