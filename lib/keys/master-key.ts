import { existsSync, linkSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { randomSecret } from "@/lib/base/digest";
import { hasCode, Refusal } from "@/lib/base/errors";

/** The master key is never in the database. It is in `STRAZA_MASTER_KEY`, or else in a file. */
export interface KeyPlace {
  dataDir: string;
  keyFile?: string;
}

export const masterKeyFile = ({ dataDir, keyFile }: KeyPlace): string =>
  keyFile ?? join(dataDir, "master.key");

export function parseMasterKey(text: string, origin: string): Buffer {
  if (/^[0-9a-f]{64}$/i.test(text.trim())) return Buffer.from(text.trim(), "hex");
  throw new Refusal("BAD_REQUEST", `${origin} must hold 64 hex digits. Make them with: openssl rand -hex 32`);
}

/** Writes a new random key, whole and durably, unless the file exists. */
export function createKeyFile(file: string): void {
  const draft = `${file}.${process.pid}`;
  writeFileAtomic.sync(draft, `${randomSecret()}\n`, { mode: 0o600 });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  } finally {
    rmSync(draft);
  }
}

export function createMasterKey(place: KeyPlace): void {
  if (!process.env.STRAZA_MASTER_KEY && !existsSync(masterKeyFile(place)))
    createKeyFile(masterKeyFile(place));
}

export function readMasterKey(place: KeyPlace): Buffer {
  if (process.env.STRAZA_MASTER_KEY)
    return parseMasterKey(process.env.STRAZA_MASTER_KEY, "STRAZA_MASTER_KEY");
  const file = masterKeyFile(place);
  if (existsSync(file)) return parseMasterKey(readFileSync(file, "utf8"), file);
  throw new Refusal(
    "NOT_FOUND",
    `The data is encrypted under a master key, and ${file} does not exist. Copy master.key there from the data directory of the first server, or set STRAZA_MASTER_KEY to its contents.`,
  );
}
