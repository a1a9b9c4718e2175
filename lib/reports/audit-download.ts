import { setImmediate as nextTurn } from "node:timers/promises";
import { stringify } from "csv-stringify/sync";
import { eachPage } from "@/lib/base/each-page";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { auditRecord, type DescribedRecord, describeAll } from "./audit-records";
import { type AuditFilter, searchAudit } from "./audit-search";

export const DOWNLOAD_FORMATS = ["csv", "json"] as const;
type Format = (typeof DOWNLOAD_FORMATS)[number];
type Batches = AsyncIterable<DescribedRecord[]>;

const downloaded = auditRecord.omit({ chain: true, seq: true, hash: true });
const COLUMNS = Object.keys(downloaded.shape);

async function* asCsv(batches: Batches): AsyncGenerator<string> {
  yield stringify([COLUMNS], { bom: true, record_delimiter: "windows" });
  for await (const records of batches) {
    yield stringify(records, {
      columns: COLUMNS,
      record_delimiter: "windows",
      quoted_match: /[\r\n]/,
      // A spreadsheet would run a command that starts with `=` as a formula.
      escape_formulas: true,
      cast: { date: (at) => at.toISOString() },
    });
  }
}

async function* asJson(batches: Batches): AsyncGenerator<string> {
  let written = 0;
  const line = (record: DescribedRecord): string =>
    `${written++ > 0 ? "," : ""}\n${JSON.stringify(downloaded.parse(record))}`;
  yield "[";
  for await (const records of batches) yield records.map(line).join("");
  yield "\n]\n";
}

/** Every record that matches, as a file that is written while it is read. The download is audited. */
export async function downloadAudit(
  core: Core,
  actor: Actor,
  { format, ...filter }: AuditFilter & { format: Format },
): Promise<AsyncGenerator<string>> {
  await core.audit.record({ ...actor, kind: "audit.downloaded", details: { format, filter } });
  const batches = eachPage(async (cursor) => {
    await nextTurn();
    const { items, nextCursor } = await searchAudit(core, { ...filter, cursor, limit: 500 });
    return { items: await describeAll(core, items), nextCursor };
  });
  return format === "csv" ? asCsv(batches) : asJson(batches);
}
