import { readFileSync, rmSync, statSync } from "node:fs";
import { Refusal } from "@/lib/base/errors";
import { MiB } from "@/lib/base/limits";
import type { Upload } from "@/lib/protocol/machine-api";
import { listIfThere } from "../files";
import type { Machine } from "../machine";
import { ask, PATIENTLY } from "../server";
import { fullMarker, LONGEST_RECORD_BYTES } from "./append";
import { prepareSpool, readCount, spoolPath } from "./counter";

const BATCH_RECORDS = 500;
/** With JSON's escapes and one more record on top, still below the limit on a message. */
const BATCH_BYTES = MiB / 2;
/** No hook takes this long to write a record, so its writer has died. */
const ABANDONED_MS = 60_000;

interface Waiting {
  file: string;
  seq?: number;
}

export interface Flushed {
  sent: number;
  /** How many of this spool's records never reached the server. */
  missing: number;
}

export const countSpooled = (machine: Machine): number => listIfThere(spoolPath(machine, "ready")).length;

/** What there is to send and, unless a record is just being written, the last number that must be among it. */
function survey(machine: Machine, last?: number): { waiting: Waiting[]; through?: number } {
  const drafts = listIfThere(spoolPath(machine, "writing")).map((name) =>
    spoolPath(machine, "writing", name),
  );
  const isAbandoned = (file: string): boolean =>
    Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_MS;
  const abandoned = drafts.filter(isAbandoned);
  const ready = listIfThere(spoolPath(machine, "ready"))
    .map((name) => ({
      file: spoolPath(machine, "ready", name),
      seq: Number(/^(\d{1,9})_/.exec(name)?.[1]) || undefined,
    }))
    .sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
  return {
    waiting: [...abandoned.map((file) => ({ file })), ...ready],
    through: abandoned.length === drafts.length ? last : undefined,
  };
}

/** Undefined if another process has sent it. One that cannot be read stays, and holds up no other. */
function readRecord(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

function takeBatch(waiting: Waiting[]): { files: string[]; records: Upload["records"] } {
  const batch: ReturnType<typeof takeBatch> = { files: [], records: [] };
  for (let length = 0; length < BATCH_BYTES && batch.files.length < BATCH_RECORDS; ) {
    const next = waiting.shift();
    if (!next) break;
    const text = readRecord(next.file);
    if (text === undefined) continue;
    batch.files.push(next.file);
    const bytes = Buffer.byteLength(text);
    // No hook wrote a longer one. The server records that it existed.
    batch.records.push({ seq: next.seq, text: bytes > LONGEST_RECORD_BYTES ? "" : text });
    length += bytes;
  }
  return batch;
}

/** Uploads the spool. A file is removed only once the server has committed it, and sending twice is harmless. */
export async function flush(machine: Machine, patience = PATIENTLY): Promise<Flushed> {
  if (!readCount(machine) && countSpooled(machine) > 0) prepareSpool(machine);
  const count = readCount(machine);
  const flushed = { sent: 0, missing: 0 };
  const { waiting, through } = survey(machine, count?.last);
  if (waiting.length === 0) rmSync(fullMarker(machine), { force: true });
  while (count && waiting.length > 0) {
    const { files, records } = takeBatch(waiting);
    const upload = { spool: count.spool, records, through: waiting.length === 0 ? through : undefined };
    flushed.missing = (await ask(machine, "upload", upload, patience)).missing;
    // Something else on the server's port may answer 200 to anything.
    if (typeof flushed.missing !== "number") {
      throw new Refusal(
        "SERVICE_UNAVAILABLE",
        `What answers at ${machine.server} is not a Countersign server, so the records stay here. Check that address.`,
      );
    }
    flushed.sent += files.length;
    for (const file of [...files, fullMarker(machine)]) rmSync(file, { force: true });
  }
  return flushed;
}
