import { Readable } from "node:stream";
import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { DOWNLOAD_FORMATS, downloadAudit } from "@/lib/reports/audit-download";
import { auditRecord, auditRow, describeAll, getAuditRecord, toAuditRow } from "@/lib/reports/audit-records";
import { auditFilter, auditQuery, searchAudit } from "@/lib/reports/audit-search";
import { filterText } from "@/lib/reports/sql";
import { reads } from "../operation";

const CONTENT_TYPES = { csv: "text/csv; charset=utf-8", json: "application/json" };

export const audit = {
  search: reads("viewer")
    .route({
      method: "GET",
      path: "/audit",
      summary: "Search the audit, newest first",
      description: "Where matches are rare, a page may be short or empty and still have a `nextCursor`.",
    })
    .input(auditQuery)
    .output(pageOf(auditRow))
    .handler(async ({ context, input }) => {
      const { items, nextCursor } = await searchAudit(context.core, input);
      return { items: (await describeAll(context.core, items)).map(toAuditRow), nextCursor };
    }),

  get: reads("viewer")
    .route({ method: "GET", path: "/audit/records/{id}", summary: "One record, with its details" })
    .input(z.object({ id: filterText.unwrap() }))
    .output(auditRecord)
    .handler(({ context, input }) => getAuditRecord(context.core, input.id)),

  download: reads("viewer")
    .route({
      method: "GET",
      path: "/audit/download",
      summary: "Every matching record, as a CSV or JSON file",
      outputStructure: "detailed",
    })
    .input(auditFilter.extend({ format: z.enum(DOWNLOAD_FORMATS).default("csv") }))
    .output(z.object({ headers: z.record(z.string(), z.string()), body: z.unknown() }))
    .handler(async ({ context: { core, caller }, input }) => ({
      headers: {
        "content-type": CONTENT_TYPES[input.format],
        "content-disposition": `attachment; filename="audit.${input.format}"`,
      },
      body: Readable.toWeb(
        Readable.from(await downloadAudit(core, caller.actor, input), { objectMode: false }),
      ),
    })),
};
