import type { Readable } from "node:stream";
import { LIMITS } from "@/lib/base/limits";

const NEWLINE = 0x0a;

/** Calls back with each line that is not blank. One past the limit is reported at once, and never kept. */
export function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  onTooLong: () => void,
  limit: number = LIMITS.messageBytes,
): void {
  let parts: Buffer[] = [];
  let size = 0;

  function add(part: Buffer): void {
    const fitted = size <= limit;
    size += part.length;
    if (size <= limit) parts.push(part);
    else if (fitted) {
      parts = [];
      onTooLong();
    }
  }

  function finish(): void {
    const line = (parts.length === 1 ? parts[0] : Buffer.concat(parts))?.toString().trim();
    parts = [];
    size = 0;
    if (line) onLine(line);
  }

  stream.on("end", finish).on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      finish();
      start = end + 1;
    }
    if (start < chunk.length) add(chunk.subarray(start));
  });
}
