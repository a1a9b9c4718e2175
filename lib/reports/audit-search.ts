import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import { EFFECTS } from "@/lib/protocol/audit-entry";
import type { Row } from "@/lib/store/types";
import { allOf, type Condition, contains, filterText, raw, type Sql, sql, startsWith } from "./sql";

export const auditFilter = z.object({
  user: filterText,
  session: filterText,
  machine: filterText,
  effect: z.enum(EFFECTS).optional().describe("Decisions with this effect."),
  kind: filterText.describe("A kind or its start, such as `user.`."),
  rule: filterText,
  ref: filterText,
  text: filterText.describe("Looked for in the names and the details, in any letter case."),
  from: z.date().optional(),
  to: z.date().optional().describe("The first moment that is left out."),
});
export type AuditFilter = z.output<typeof auditFilter>;

export const auditQuery = auditFilter.extend(pageInput.shape);

/** One request reads about this many records at most, because SQLite answers nobody else meanwhile. */
export const RECORDS_READ = 10_000;

const SEARCHED = ["kind", "user", "session", "machine", "tool", "target", "rule", "ref", "id"];
const NAMES = raw(SEARCHED.map((column) => `coalesce("${column}", '')`).join(" || ' ' || "));

/** An expression, unlike a column, tempts the planner into no other index than the one chosen here. */
function equals(column: "user" | "machine" | "effect" | "rule" | "ref", value?: string): Condition {
  return value && sql`coalesce("${raw(column)}", '') = ${value}`;
}

function mentions(text: string): Sql {
  const asJson = JSON.stringify(text).slice(1, -1);
  return sql`(${contains(NAMES, text)} OR ${contains(sql`"details"`, asJson)})`;
}

/** Splits a filter into what an index answers in time order, and what is checked record by record. */
function plan({ session, user, effect, kind, text, ...filter }: AuditFilter): {
  indexed: Condition;
  checked: Condition[];
} {
  const checked = [
    equals("machine", filter.machine),
    equals("rule", filter.rule),
    equals("ref", filter.ref),
    kind && startsWith(sql`"kind"`, kind),
    text && mentions(text),
  ];
  const decided = [effect && startsWith(sql`"kind"`, "decision"), equals("effect", effect)];
  if (session)
    return { indexed: sql`"session" = ${session}`, checked: [equals("user", user), ...decided, ...checked] };
  if (user) return { indexed: sql`"user" = ${user}`, checked: [...decided, ...checked] };
  return { indexed: effect && sql`"kind" = 'decision' AND "effect" = ${effect}`, checked };
}

const cursorAt = (at: Date, id = ""): string => `${at.getTime()}_${id}`;

function olderThan(cursor: string): Sql {
  const [, time, id] = /^(-?\d{1,14})_([^\0]*)$/.exec(cursor) ?? [];
  if (id === undefined)
    throw new Refusal("BAD_REQUEST", "That is not a cursor. Use the nextCursor of a page.");
  const at = new Date(Number(time));
  return id ? sql`"at" <= ${at} AND ("at" < ${at} OR "id" < ${id})` : sql`"at" < ${at}`;
}

/**
 * Matching records, newest first. Where matches are rare, a page may be short or empty and still have a
 * next one: the search goes on from there.
 */
export async function searchAudit(
  { db }: Core,
  query: z.output<typeof auditQuery>,
): Promise<Page<Row.AuditRecord>> {
  const { cursor, limit, from, to } = query;
  const { indexed, checked } = plan(query);
  const ahead = [indexed, cursor && olderThan(cursor), to && sql`"at" < ${to}`];
  const since = (at?: Date): Condition => at && sql`"at" >= ${at}`;

  const [edge] = checked.some(Boolean)
    ? await db.$queryRaw<{ at: Date }[]>`
        SELECT "at" FROM "AuditRecord" WHERE ${allOf([...ahead, since(from)])}
        ORDER BY "at" DESC LIMIT 1 OFFSET ${RECORDS_READ}`
    : [];
  const records = await db.$queryRaw<Row.AuditRecord[]>`
    SELECT * FROM "AuditRecord" WHERE ${allOf([...ahead, since(edge?.at ?? from), ...checked])}
    ORDER BY "at" DESC, "id" DESC LIMIT ${limit + 1}`;

  const { items, nextCursor } = toPage(records, limit, ({ at, id }) => cursorAt(at, id));
  return {
    items: items.map((record) => ({ ...record, seq: Number(record.seq) })),
    nextCursor: nextCursor ?? (edge ? cursorAt(edge.at) : null),
  };
}
