import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "@/lib/base/errors";

/** Undefined when the work finds a file or directory missing, as another process may just have removed it. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

export const readIfThere = (file: string): string | undefined =>
  unlessMissing(() => readFileSync(file, "utf8"));

export const listIfThere = (directory: string): string[] => unlessMissing(() => readdirSync(directory)) ?? [];

/** Replaces a file whole, readable by its owner only. The library is loaded here, as most hooks write none. */
export async function writePrivate(file: string, text: string, mode = 0o600): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, text, { mode });
}
