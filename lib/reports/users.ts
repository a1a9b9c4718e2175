import { z } from "zod";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import { accountSchema, getAccount, toAccount } from "@/lib/identity/accounts";
import { USER_TYPES } from "@/lib/policy/types";
import { allOf, contains, filterText, type Sql, sql } from "./sql";

/** A user, and how far governance reaches them. */
export const coveredUser = accountSchema.extend({
  machines: z.int().describe("Enrolled and not revoked."),
  lastSession: z
    .object({ harness: z.string().nullable(), attestation: z.string(), lastSeenAt: z.date() })
    .nullable(),
});
export type CoveredUser = z.infer<typeof coveredUser>;

export const userQuery = pageInput.extend({
  search: filterText.describe("Part of a name or an email address."),
  type: z.enum(USER_TYPES).optional(),
  role: filterText,
  sponsor: filterText,
  coverage: z
    .enum(["enrolled", "never"])
    .optional()
    .describe("Whether a machine was ever enrolled for the user."),
});

export type UserFilter = z.input<typeof userQuery>;

/** A flow runs in a session too, which says nothing of whether the user's agents are governed. */
const OF_AN_AGENT = sql`(s."machine" IS NOT NULL OR s."token" IS NOT NULL)`;
const HAS_MACHINE = sql`EXISTS (SELECT 1 FROM "Machine" m WHERE m."user" = u."name")`;

async function readUsers({ db }: Core, where: Sql, limit: number): Promise<CoveredUser[]> {
  const found = await db.$queryRaw<{ name: string; machines: bigint; session: string | null }[]>`
    SELECT u."name",
      (SELECT count(*) FROM "Machine" m WHERE m."user" = u."name" AND m."revokedAt" IS NULL) AS "machines",
      (SELECT s."id" FROM "Session" s WHERE s."user" = u."name" AND ${OF_AN_AGENT}
        ORDER BY s."startedAt" DESC LIMIT 1) AS "session"
    FROM "User" u WHERE ${where} ORDER BY u."name" LIMIT ${limit}`;
  const names = found.map(({ name }) => name);
  const rows = await db.user.findMany({ where: { name: { in: names } }, include: { roles: true } });
  const sessions = await db.session.findMany({
    where: { id: { in: found.flatMap(({ session }) => session ?? []) } },
  });
  const accounts = new Map(rows.map((row) => [row.name, toAccount(row)]));
  const lastSessions = new Map(sessions.map((session) => [session.user, session]));
  return found.flatMap(({ name, machines }) => {
    const account = accounts.get(name);
    return account
      ? { ...account, machines: Number(machines), lastSession: lastSessions.get(name) ?? null }
      : [];
  });
}

export async function listUsers(core: Core, query: z.output<typeof userQuery>): Promise<Page<CoveredUser>> {
  const { search, type, role, sponsor, coverage, cursor, limit } = query;
  const where = allOf([
    cursor && sql`u."name" > ${cursor}`,
    search && contains(sql`u."name" || ' ' || coalesce(u."email", '')`, search),
    type && sql`u."type" = ${type}`,
    sponsor && sql`u."sponsor" = ${sponsor}`,
    role && sql`u."name" IN (SELECT "user" FROM "UserRole" WHERE "role" = ${role})`,
    coverage && (coverage === "never" ? sql`NOT ${HAS_MACHINE}` : HAS_MACHINE),
  ]);
  return toPage(await readUsers(core, where, limit + 1), limit, (user) => user.name);
}

export async function getUser(core: Core, name: string): Promise<CoveredUser> {
  const account = await getAccount(core.db, name);
  const [covered] = await readUsers(core, sql`u."name" = ${name}`, 1);
  return { machines: 0, lastSession: null, ...account, ...covered };
}
