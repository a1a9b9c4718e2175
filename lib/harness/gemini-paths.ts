import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { Refusal } from "@/lib/base/errors";
import { localDisk } from "@/lib/policy/local-disk";

const MOST_DECODINGS = 8;
const MOST_ENTRIES = 20_000;

function percentDecode(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/**
 * Gemini CLI repairs a path after the hook has seen it: it drops NULs, a leading `@` and `file://`, and decodes
 * percent escapes, more than once. So a call is judged on each file that it may come to.
 */
export function repairedPaths(path: string, cwd: string): string[] {
  const clean = path.replaceAll("\0", "");
  const isMention = clean.startsWith("@") && !existsSync(resolve(cwd, clean));
  const paths = new Set([
    clean,
    isMention ? clean.replace(/^@[\\/]*/, "") : clean.replace(/^file:\/\/[^/]*/, ""),
  ]);
  // A set's iteration goes on to what is added meanwhile.
  for (const known of paths) {
    paths.add(percentDecode(known));
    if (paths.size > MOST_DECODINGS)
      throw new Refusal("BAD_REQUEST", "a path is percent-encoded many times over");
  }
  return [...paths].filter(Boolean);
}

/** When `replace` is given a relative path that names no file, it edits a file anywhere below whose path ends so. */
export function guessedPaths(paths: string[], cwd: string): string[] {
  const missing = paths.filter((path) => !isAbsolute(path) && !existsSync(resolve(cwd, path)));
  if (missing.length === 0) return [];
  const entries = [cwd];
  for (const directory of entries) {
    const names = localDisk.list(directory).filter((name) => name !== "node_modules" && name !== ".git");
    for (const name of names) entries.push(join(directory, name));
    if (entries.length > MOST_ENTRIES) {
      throw new Refusal(
        "BAD_REQUEST",
        "file_path names no file in the working directory, so give its absolute path",
      );
    }
  }
  return entries.filter((entry) => missing.some((path) => entry.endsWith(path.replaceAll("\\", "/"))));
}
