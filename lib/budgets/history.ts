import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { ON_EXCEED } from "@/lib/documents/kinds/budget";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Row } from "@/lib/store/types";
import { toDollars } from "./amounts";
import { limitOfRun } from "./callers";
import { BASES } from "./charges";
import { runLimit } from "./limits";
import { readStandingAgainst, totalsOf, totalsSchema } from "./reports";

const PAGE_SIZE = 25;

export const historyQuery = z.object({
  user: z.string().toLowerCase().optional(),
  session: z.string().optional(),
  cursor: z.string().optional(),
});
type HistoryQuery = z.output<typeof historyQuery>;

export const callSchema = z.object({
  id: z.string(),
  at: z.date(),
  user: z.string(),
  session: z.string(),
  provider: z.string(),
  model: z.string(),
  inputTokens: z.number().describe("Cached tokens included."),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  outputTokens: z.number(),
  usd: z.number().nullable().describe("Null when the model has no price."),
  basis: z.enum(BASES),
});

interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export async function listCalls(
  { db }: Core,
  { cursor, ...filter }: HistoryQuery,
): Promise<Page<z.output<typeof callSchema>>> {
  const rows = await db.modelCall.findMany({
    where: { ...filter, id: { lte: cursor } },
    orderBy: { id: "desc" },
    take: PAGE_SIZE + 1,
  });
  const items = rows.slice(0, PAGE_SIZE).map(({ nanos, ...row }) => ({
    ...row,
    inputTokens: Number(row.inputTokens),
    cacheReadTokens: Number(row.cacheReadTokens),
    cacheWriteTokens: Number(row.cacheWriteTokens),
    outputTokens: Number(row.outputTokens),
    usd: nanos === null ? null : toDollars(nanos),
    basis: callSchema.shape.basis.parse(row.basis),
  }));
  return { items, nextCursor: rows[PAGE_SIZE]?.id ?? null };
}

export const runSchema = totalsSchema.extend({
  session: z.string(),
  user: z.string(),
  program: z.string(),
  startedAt: z.date(),
  endedAt: z.date().nullable(),
  allowed: z.number().nullable().describe("The run's own limit in dollars, with its raises."),
  onExceed: z.enum(ON_EXCEED).nullable(),
});
export type Run = z.output<typeof runSchema>;

async function describeRun(core: Core, row: Row.ModelRun): Promise<Run> {
  const { session, user, program, startedAt, expiresAt } = row;
  const limit = limitOfRun(row);
  const spend = await core.db.modelSpend.findFirst({
    where: { scope: "run", subject: session, span: "total" },
  });
  return {
    ...{ session, user, program, startedAt, ...totalsOf(spend) },
    endedAt: row.endedAt ?? (expiresAt < new Date() ? expiresAt : null),
    allowed: limit ? (await readStandingAgainst(core, runLimit(session, limit))).allowed : null,
    onExceed: limit?.onExceed ?? null,
  };
}

export async function getRun(core: Core, session: string): Promise<Run> {
  const row = await core.db.modelRun.findUnique({ where: { session } });
  if (row) return describeRun(core, row);
  throw new Refusal("NOT_FOUND", "This session is not a run. Start one with: straza run");
}

export async function listRuns(core: Core, { cursor, user, session }: HistoryQuery): Promise<Page<Run>> {
  const rows = await core.db.modelRun.findMany({
    where: { user, session: { equals: session, lte: cursor } },
    orderBy: { session: "desc" },
    take: PAGE_SIZE + 1,
  });
  const items = await Promise.all(rows.slice(0, PAGE_SIZE).map((row) => describeRun(core, row)));
  return { items, nextCursor: rows[PAGE_SIZE]?.session ?? null };
}

export async function forgetOldCalls({ db, settings }: Core): Promise<void> {
  const before = new Date(Date.now() - settings.models.retentionDays * DAY_SECONDS * 1000);
  await db.modelCall.deleteMany({ where: { at: { lt: before } } });
}
