import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { readHeads } from "@/lib/audit/checkpoints";
import type { Core } from "@/lib/core/core";
import { ruleLabel } from "@/lib/protocol/audit-entry";
import { insertStatements } from "@/lib/store/insert";
import type { Dialect, Tx } from "@/lib/store/types";
import { parsedDetails } from "./audit-records";
import { type Sql, sql } from "./sql";

export const HOUR_MS = 3_600_000;
/** The periods that are counted, in hours. */
export const SPANS = { hour: 1, day: 24 } as const;

export type Measure = "effect" | "denied" | "observed";

interface Count {
  hour: number;
  measure: Measure;
  key: string;
  count: number;
}

const BATCH = 2000;
const EVERY_MS = 10_000;
const KEPT_HOURS = 90 * 24;

const HOUR_OF: Record<Dialect, Sql> = {
  sqlite: sql`CAST("at" / 3600000 AS INTEGER)`,
  postgresql: sql`floor(extract(epoch FROM "at") / 3600)::int`,
};

/** Machines send details too, and an odd one must not stop the count. */
const name = z.string().regex(/^[\w.:#@ -]{1,200}$/);
const observations = z
  .object({ observed: z.array(z.object({ rule: z.object({ setName: name, ruleId: name }).optional() })) })
  .catch({ observed: [] });

async function countRange(
  tx: Tx,
  dialect: Dialect,
  chain: string,
  after: number,
  upTo: number,
): Promise<Count[]> {
  // The index on kind covers the whole audit, so the planner is kept to the one on chain and seq.
  const groups = await tx.$queryRaw<
    { hour: bigint | number; effect: string; rule: string | null; watched: string | null; count: bigint }[]
  >`
    SELECT ${HOUR_OF[dialect]} AS "hour", "effect", CASE WHEN "effect" = 'deny' THEN "rule" END AS "rule",
      CASE WHEN "details" LIKE '%"observed":[{%' THEN "details" END AS "watched", count(*) AS "count"
    FROM "AuditRecord"
    WHERE "chain" = ${chain} AND "seq" > ${after} AND "seq" <= ${upTo}
      AND "kind" || '' = 'decision' AND "effect" IN ('allow', 'deny', 'hold')
    GROUP BY 1, 2, 3, 4`;
  return groups.flatMap(({ effect, rule, watched, ...group }) => {
    const count = (measure: Measure, key: string): Count => ({
      hour: Number(group.hour),
      measure,
      key,
      count: Number(group.count),
    });
    const observed = watched ? observations.parse(parsedDetails(watched)).observed : [];
    return [
      count("effect", effect),
      ...(effect === "deny" ? [count("denied", rule ?? "")] : []),
      ...observed.map((observation) =>
        count("observed", observation.rule ? ruleLabel(observation.rule) : ""),
      ),
    ];
  });
}

async function addCounts(tx: Tx, dialect: Dialect, counts: readonly Count[]): Promise<void> {
  const rows = new Map<string, [number, Measure, number, string, number]>();
  for (const span of Object.values(SPANS)) {
    for (const { hour, measure, key, count } of counts) {
      const start = hour - (hour % span);
      const id = `${span} ${measure} ${start} ${key}`;
      rows.set(id, [span, measure, start, key, count + (rows.get(id)?.[4] ?? 0)]);
    }
  }
  // Replicas that add to the same rows take them in one order, so that they cannot deadlock.
  const values = [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
  const columns = ["span", "measure", "start", "key", "count"];
  for (const insert of insertStatements(dialect, { table: "DecisionTally", columns, values })) {
    await tx.$executeRawUnsafe(
      `${insert.sql} ON CONFLICT ("span", "measure", "start", "key")
       DO UPDATE SET "count" = "DecisionTally"."count" + excluded."count"`,
      ...insert.parameters,
    );
  }
}

/** False if another replica counted this range first. The mark and the counts move together. */
function tallyRange({ db, store }: Core, chain: string, after: number, upTo: number): Promise<boolean> {
  return db.$transaction(async (tx) => {
    const moved = await tx.$executeRaw`
      INSERT INTO "TallyMark" ("chain", "seq") VALUES (${chain}, ${upTo})
      ON CONFLICT ("chain") DO UPDATE SET "seq" = ${upTo} WHERE "TallyMark"."seq" = ${after}`;
    if (moved > 0)
      await addCounts(tx, store.dialect, await countRange(tx, store.dialect, chain, after, upTo));
    return moved > 0;
  });
}

/**
 * Counts the decisions recorded since the last time, each exactly once. It follows the chains rather than
 * the clock, since a machine that was offline uploads records of hours that are long past.
 */
export async function updateTallies(core: Core, batches = Infinity): Promise<void> {
  const marks = new Map((await core.db.tallyMark.findMany()).map(({ chain, seq }) => [chain, seq]));
  let left = batches;
  for (const { chain, seq: head } of await readHeads(core)) {
    for (let after = marks.get(chain) ?? 0; after < head; after += BATCH) {
      if (left-- <= 0 || core.jobs.stopping.aborted) return;
      if (!(await tallyRange(core, chain, after, Math.min(after + BATCH, head)))) break;
      await nextTurn();
    }
  }
}

export function startTallies(core: Core): void {
  core.jobs.every("tallies", EVERY_MS, () => updateTallies(core));
  core.jobs.every("old tallies", HOUR_MS, () =>
    core.db.decisionTally.deleteMany({
      where: { start: { lt: Math.floor(Date.now() / HOUR_MS) - KEPT_HOURS } },
    }),
  );
}
