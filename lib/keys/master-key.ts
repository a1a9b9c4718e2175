import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { randomSecret } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";

const KEY_FILE = "master.key";

function parseKey(text: string, origin: string): Buffer {
  if (/^[0-9a-f]{64}$/i.test(text.trim())) return Buffer.from(text.trim(), "hex");
  throw new Refusal("BAD_REQUEST", `${origin} must hold 64 hex digits. Make them with: openssl rand -hex 32`);
}

/** The key that is never in the database: from `STRAZA_MASTER_KEY`, or a file made on the first start. */
export function loadMasterKey(dataDir: string): Buffer {
  if (process.env.STRAZA_MASTER_KEY) return parseKey(process.env.STRAZA_MASTER_KEY, "STRAZA_MASTER_KEY");
  const file = join(dataDir, KEY_FILE);
  if (!existsSync(file)) writeFileAtomic.sync(file, `${randomSecret()}\n`, { mode: 0o600 });
  return parseKey(readFileSync(file, "utf8"), file);
}
