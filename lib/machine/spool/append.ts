import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { cannotAudit } from "@/lib/answers/session";
import { messageOf, Refusal } from "@/lib/base/errors";
import { MiB } from "@/lib/base/limits";
import type { SpoolRecord } from "@/lib/protocol/machine-api";
import { listIfThere } from "../files";
import type { Machine } from "../machine";
import { claimNumber, prepareSpool, spoolPath } from "./counter";

const MOST_SPOOLED = 100_000;
/** Room for the longest command in JSON's longest escapes. Escaped once more, it still fits in an upload. */
export const LONGEST_RECORD_BYTES = 7 * MiB;
/** Counting a long backlog is too slow to do for every record. */
const COUNT_EVERY = 500;

/** While this file exists, nothing is spooled. An upload removes it. */
export const fullMarker = (machine: Machine): string => spoolPath(machine, "full");

function write(machine: Machine, record: SpoolRecord): void {
  if (existsSync(fullMarker(machine))) throw new Error(`it holds its limit of ${MOST_SPOOLED} records`);
  const bytes = Buffer.from(JSON.stringify(record));
  if (bytes.length > LONGEST_RECORD_BYTES)
    throw new Error(`its record is past the limit of ${LONGEST_RECORD_BYTES / MiB} MiB`);
  if (!existsSync(spoolPath(machine, "writing")) || !existsSync(spoolPath(machine, "ready")))
    prepareSpool(machine);
  const draft = spoolPath(machine, "writing", `${record.id}.${process.pid}`);
  try {
    // Once synced it is safe: a whole record that a crash leaves here is uploaded too.
    writeFileSync(draft, bytes, { mode: 0o600, flush: true });
    const number = claimNumber(machine);
    renameSync(draft, spoolPath(machine, "ready", `${number}_${record.id}`));
    if (number % COUNT_EVERY === 0 && listIfThere(spoolPath(machine, "ready")).length >= MOST_SPOOLED) {
      writeFileSync(fullMarker(machine), "");
    }
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The record is on disk when this returns. A refusal's message is for the agent, whose call must not run. */
export function append(machine: Machine, record: SpoolRecord): void {
  try {
    write(machine, record);
  } catch (cause) {
    throw new Refusal("SERVICE_UNAVAILABLE", cannotAudit(messageOf(cause)), { cause });
  }
}
