import { z } from "zod";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import type { Row } from "@/lib/store/types";
import { allOf, contains, filterText, sql } from "./sql";

export const listedMachine = z.object({
  id: z.string(),
  user: z.string(),
  name: z.string(),
  platform: z.string(),
  enrolledAt: z.date(),
  lastSeenAt: z.date().nullable(),
  disabled: z.boolean(),
  recordsMissing: z.int().describe("Audit records that the machine numbered, and that never arrived."),
});
export type ListedMachine = z.infer<typeof listedMachine>;

export const machineQuery = pageInput.extend({
  user: filterText,
  search: filterText.describe("Part of a machine's name or its user's."),
});
export type MachineFilter = z.input<typeof machineQuery>;

export async function listMachines(
  core: Core,
  query: z.output<typeof machineQuery>,
): Promise<Page<ListedMachine>> {
  const { user, search, cursor, limit } = query;
  const where = allOf([
    user && sql`"user" = ${user}`,
    search && contains(sql`"name" || ' ' || "user"`, search),
    cursor && sql`"id" < ${cursor}`,
  ]);
  const rows = await core.db.$queryRaw<Row.Machine[]>`
    SELECT * FROM "Machine" WHERE ${where} ORDER BY "id" DESC LIMIT ${limit + 1}`;
  const machines = rows.map((row) => ({
    ...row,
    recordsMissing: Number(row.recordsMissing),
    disabled: row.revokedAt !== null,
  }));
  return toPage(machines, limit, ({ id }) => id);
}
