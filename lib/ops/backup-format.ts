import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { messageOf, Refusal } from "@/lib/base/errors";
import { linesOf } from "@/lib/base/lines";
import type { TablePage } from "@/lib/store/transfer";

/** These end up in SQL. */
const identifier = z.string().regex(/^\w+$/);

const header = z.object({ countersignBackup: z.literal(1), migration: z.string(), createdAt: z.string() });
const page = z.object({
  table: identifier,
  columns: z.array(identifier),
  values: z.array(z.array(z.union([z.string(), z.number(), z.null()]))),
});

/** A backup is gzipped JSON lines: a header, then pages of rows. Gzip's checksum shows a damaged or cut file. */
export async function* backupLines(dump: AsyncIterable<string | TablePage>): AsyncGenerator<string> {
  for await (const item of dump) {
    const line =
      typeof item === "string" ? { countersignBackup: 1, migration: item, createdAt: new Date() } : item;
    yield `${JSON.stringify(line)}\n`;
  }
}

/** The name of the migration that the backup was made at, then its pages. */
export async function* readBackup(file: string): AsyncGenerator<string | TablePage> {
  // A failure destroys the last stream, which is how the loop below hears of it.
  const input = pipeline(createReadStream(file), createGunzip(), () => {});
  let first = true;
  try {
    for await (const line of linesOf(input)) {
      yield first ? header.parse(JSON.parse(line)).migration : page.parse(JSON.parse(line));
      first = false;
    }
  } catch (cause) {
    const why =
      cause instanceof z.ZodError || cause instanceof SyntaxError ? "unknown contents" : messageOf(cause);
    throw new Refusal(
      "BAD_REQUEST",
      `${file} is not a whole backup (${why}). Use a file that straza backup wrote.`,
    );
  }
}
