import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import { ON_EXCEED } from "@/lib/documents/kinds/budget";
import { userName } from "@/lib/identity/accounts";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Row } from "@/lib/store/types";
import { toDollars } from "./amounts";
import { limitOfRun } from "./callers";
import { BASES } from "./charges";
import { runLimit } from "./limits";
import { readStandingAgainst, totalsOf, totalsSchema } from "./reports";

export const historyQuery = pageInput.extend({ user: userName.optional(), session: z.uuid().optional() });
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

export async function listCalls(
  { db }: Core,
  { cursor, limit, ...filter }: HistoryQuery,
): Promise<Page<z.output<typeof callSchema>>> {
  const rows = await db.modelCall.findMany({
    where: { ...filter, id: { lt: cursor } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const items = rows.map(({ nanos, ...row }) => ({
    ...row,
    inputTokens: Number(row.inputTokens),
    cacheReadTokens: Number(row.cacheReadTokens),
    cacheWriteTokens: Number(row.cacheWriteTokens),
    outputTokens: Number(row.outputTokens),
    usd: nanos === null ? null : toDollars(nanos),
    basis: callSchema.shape.basis.parse(row.basis),
  }));
  return toPage(items, limit, ({ id }) => id);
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

export async function listRuns(
  core: Core,
  { cursor, limit, user, session }: HistoryQuery,
): Promise<Page<Run>> {
  const rows = await core.db.modelRun.findMany({
    where: { user, session: { equals: session, lt: cursor } },
    orderBy: { session: "desc" },
    take: limit + 1,
  });
  const items = await Promise.all(rows.map((row) => describeRun(core, row)));
  return toPage(items, limit, (run) => run.session);
}

export async function forgetOldCalls({ db, settings }: Core): Promise<void> {
  const before = new Date(Date.now() - settings.models.retentionDays * DAY_SECONDS * 1000);
  await db.modelCall.deleteMany({ where: { at: { lt: before } } });
  await db.modelRun.deleteMany({ where: { expiresAt: { lt: before } } });
}
