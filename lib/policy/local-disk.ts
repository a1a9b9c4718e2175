import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Disk } from "./types";

/** As many as Linux follows. */
const MOST_LINKS = 40;

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function realPath(path: string, linksLeft = MOST_LINKS): string {
  const missing: string[] = [];
  for (let ancestor = path; ancestor !== dirname(ancestor); ancestor = dirname(ancestor)) {
    const real = existsSync(ancestor) && attempt(() => realpathSync.native(ancestor));
    if (real) return missing.length === 0 ? real : join(real, missing.reverse().join("/"));
    // Writing through a link whose target is missing creates the target.
    const entry = attempt(() => lstatSync(ancestor, { throwIfNoEntry: false }));
    const target = entry?.isSymbolicLink() && linksLeft > 0 && attempt(() => readlinkSync(ancestor));
    if (target) {
      const start = target.startsWith("/") ? target : `${dirname(ancestor)}/${target}`;
      return realPath([start, ...missing.reverse()].join("/"), linksLeft - 1);
    }
    missing.push(basename(ancestor));
  }
  return path;
}

/** This machine's disk, for callers of `decide()` that run where the agent does. */
export const localDisk: Disk = {
  realPath: (path) => realPath(path),
  list: (directory) => (existsSync(directory) && attempt(() => readdirSync(directory))) || [],
  lacks: (path) => attempt(() => lstatSync(path, { throwIfNoEntry: false }) === undefined) ?? false,
};
