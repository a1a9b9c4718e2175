import { closeSync, openSync, readFileSync, readSync } from "node:fs";

declare global {
  /** Global, since each bundle has its own copy of this module. */
  var spareMemory: Buffer | undefined;
}

/** Enough for any bundle and most snapshots. Memory that is never written costs nothing. */
const ROOM = 4_000_000;

/**
 * A file's bytes, valid until the next read. In a short command, touching fresh memory is most of what a
 * read costs, so each uses the same again.
 */
export function borrowBytes(file: string): Buffer {
  globalThis.spareMemory ??= Buffer.allocUnsafeSlow(ROOM);
  const descriptor = openSync(file, "r");
  try {
    const size = readSync(descriptor, globalThis.spareMemory, 0, ROOM, 0);
    return size < ROOM ? globalThis.spareMemory.subarray(0, size) : readFileSync(file);
  } finally {
    closeSync(descriptor);
  }
}

/** The same, for good: the next read gets memory of its own. */
export function keepBytes(file: string): Buffer {
  const bytes = borrowBytes(file);
  globalThis.spareMemory = undefined;
  return bytes;
}
