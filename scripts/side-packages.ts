import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@/lib/base/package-root";

/** Installs the pinned packages of a folder with its own lock file, if needed. Returns their `.bin`. */
export function installSidePackages(folder: string): string {
  const cwd = packagePath(folder);
  const lock = join(cwd, "package-lock.json");
  const stamp = join(cwd, "node_modules/.ready");
  if (!existsSync(stamp) || !readFileSync(stamp).equals(readFileSync(lock))) {
    execFileSync("npm", ["ci", "--no-audit", "--no-fund", "--loglevel=error"], {
      cwd,
      stdio: ["ignore", 2, 2],
    });
    copyFileSync(lock, stamp);
  }
  return join(cwd, "node_modules/.bin");
}
