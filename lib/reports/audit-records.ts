import { z } from "zod";
import { describingColumns } from "@/lib/audit/columns";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { quoteArgv } from "@/lib/policy/shell/quote";
import type { Row } from "@/lib/store/types";

const column = z.string().nullable();

export const auditRow = z.object({
  id: z.string(),
  at: z.date(),
  ...describingColumns,
  summary: column.describe("The start of the call's command, paths or URL, where they were kept."),
  reason: column,
});
export type AuditRow = z.infer<typeof auditRow>;

export const auditRecord = auditRow.extend({
  details: z.unknown().describe("Null once erased."),
  chain: z.string(),
  seq: z.int(),
  hash: z.string(),
});
export type DescribedRecord = z.infer<typeof auditRecord>;

/** Machines send details too, so no field is taken on trust. */
const lenient = <Field extends z.ZodType>(field: Field): z.ZodCatch<z.ZodOptional<Field>> =>
  field.optional().catch(undefined);
const words = lenient(z.array(z.string()));
const text = lenient(z.string());
const readable = z
  .object({ reason: text, event: lenient(z.object({ command: text, argv: words, paths: words, url: text })) })
  .catch({});

/** Details that someone has tampered with may not be JSON, and that is just when the audit must stay readable. */
export function parsedDetails(details: string | null): unknown {
  try {
    return JSON.parse(details ?? "null");
  } catch {
    return details;
  }
}

const LONGEST_LINE = 300;

function shortened(line: string | null): string | null {
  return line && line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}…` : line;
}

/** A record with what its details say in a line, in full. */
function described(record: Row.AuditRecord): DescribedRecord {
  const details = parsedDetails(record.details);
  const { reason = null, event } = readable.parse(details);
  const summary = event?.argv
    ? quoteArgv(event.argv)
    : (event?.command ?? event?.url ?? event?.paths?.join(", "));
  return { ...record, details, summary: summary ?? null, reason };
}

/** Only the first record about an approval request holds its call. That record's id is the request's. */
const requestOf = ({ kind, ref, id }: Pick<AuditRow, "kind" | "ref" | "id">): string | null =>
  kind.startsWith("approval.") && ref !== id ? ref : null;

/** Describes records, so that one which says who approved also says what. */
export async function describeAll({ db }: Core, records: Row.AuditRecord[]): Promise<DescribedRecord[]> {
  const refs = records.flatMap((record) => requestOf(record) ?? []);
  const requests = refs.length > 0 ? await db.auditRecord.findMany({ where: { id: { in: refs } } }) : [];
  const calls = new Map<string | null, string | null>(
    requests
      .filter(({ kind }) => kind === "approval.requested")
      .map((request) => [request.id, described(request).summary]),
  );
  return records
    .map(described)
    .map((row) => ({ ...row, summary: row.summary ?? calls.get(requestOf(row)) ?? null }));
}

export function toAuditRow(row: DescribedRecord): AuditRow {
  return { ...row, summary: shortened(row.summary), reason: shortened(row.reason) };
}

export async function getAuditRecord(core: Core, id: string): Promise<DescribedRecord> {
  const [record] = await describeAll(core, await core.db.auditRecord.findMany({ where: { id } }));
  if (record) return record;
  throw new Refusal("NOT_FOUND", `There is no audit record ${id}. It may be past its retention.`);
}
