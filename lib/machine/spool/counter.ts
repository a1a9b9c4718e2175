import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { listIfThere, unlessMissing } from "../files";
import type { Machine } from "../machine";

/**
 * A spool is three directories, shared without a lock by any number of processes:
 * `writing/` holds records until they are whole, `ready/` holds them as `<number>_<id>`, and the one file
 * in `counter/` is named `<spool's id>_<last number>`. Renaming that file is how a number is claimed.
 */
export const spoolPath = ({ directory }: Pick<Machine, "directory">, ...parts: string[]): string =>
  [directory, "spool", ...parts].join("/");

const UUID_LENGTH = 36;

export interface Count {
  spool: string;
  last: number;
}

export function readCount(machine: Machine): Count | undefined {
  for (const name of listIfThere(spoolPath(machine, "counter"))) {
    const [spool = "", last] = name.split("_");
    if (spool.length === UUID_LENGTH && last && Number.isInteger(Number(last)))
      return { spool, last: Number(last) };
  }
  return undefined;
}

export function prepareSpool(machine: Machine): void {
  const spool = randomUUID();
  for (const name of ["writing", "ready", spool])
    mkdirSync(spoolPath(machine, name), { recursive: true, mode: 0o700 });
  writeFileSync(spoolPath(machine, spool, `${spool}_0`), "", { mode: 0o600 });
  try {
    renameSync(spoolPath(machine, spool), spoolPath(machine, "counter"));
  } catch {
    // Another process was first: a directory is only renamed over an empty one.
    rmSync(spoolPath(machine, spool), { recursive: true });
  }
}

/** Each lost race is another process's win, so this many mean that something else is wrong. */
const MOST_ATTEMPTS = 10_000;

export function claimNumber(machine: Machine): number {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const count = readCount(machine);
    if (!count) prepareSpool(machine);
    else {
      const named = (last: number): string => spoolPath(machine, "counter", `${count.spool}_${last}`);
      if (unlessMissing(() => renameSync(named(count.last), named(count.last + 1)) ?? true))
        return count.last + 1;
    }
  }
  throw new Error(`${spoolPath(machine, "counter")} is damaged`);
}

/** The latest time that this machine's clock is known to have shown. */
export function lastSpooledAt(machine: Machine): number {
  return statSync(spoolPath(machine, "counter"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
