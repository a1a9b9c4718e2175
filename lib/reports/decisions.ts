import { z } from "zod";
import type { Core } from "@/lib/core/core";
import type { Effect } from "@/lib/protocol/audit-entry";
import { HOUR_MS, type Measure, SPANS, updateTallies } from "./tallies";

const PERIODS = {
  day: { step: "hour", steps: 24 },
  week: { step: "day", steps: 7 },
  month: { step: "day", steps: 30 },
} as const;

export const period = z.enum(["day", "week", "month"]);
export type Period = z.infer<typeof period>;

const ruleCounts = z.array(z.object({ rule: z.string().nullable(), count: z.int() }));

export const decisionReport = z.object({
  step: z.enum(["hour", "day"]),
  points: z.array(z.object({ at: z.date(), allow: z.int(), hold: z.int(), deny: z.int() })),
  denied: ruleCounts.describe("The rules that denied most. Null stands for a default or a limit."),
  observed: ruleCounts.describe("The rules in observe mode that would have stopped most."),
});

const TOP = 6;

/** The start of each hour or UTC day of a period, counted in hours, ending with the one under way. */
function startsOf(asked: Period): number[] {
  const { step, steps } = PERIODS[asked];
  const span = SPANS[step];
  const current = Math.floor(Date.now() / HOUR_MS / span);
  return Array.from({ length: steps }, (_, index) => (current - steps + 1 + index) * span);
}

export const beginningOf = (asked: Period): Date => new Date(Math.min(...startsOf(asked)) * HOUR_MS);

export async function reportDecisions(core: Core, asked: Period): Promise<z.infer<typeof decisionReport>> {
  // Enough to show what just happened. A backlog is left to the background job.
  await updateTallies(core, 2);
  const { step } = PERIODS[asked];
  const starts = startsOf(asked);
  const within = { span: SPANS[step], start: { gte: Math.min(...starts), lte: Math.max(...starts) } };

  async function topRules(measure: Measure): Promise<z.infer<typeof ruleCounts>> {
    const groups = await core.db.decisionTally.groupBy({
      by: "key",
      where: { ...within, measure },
      _sum: { count: true },
      orderBy: [{ _sum: { count: "desc" } }, { key: "asc" }],
      take: TOP,
    });
    return groups.map(({ key, _sum }) => ({ rule: key || null, count: _sum.count ?? 0 }));
  }

  const effects = await core.db.decisionTally.findMany({ where: { ...within, measure: "effect" } });
  const points = starts.map((start) => {
    const count = (effect: Effect): number =>
      effects.find((row) => row.start === start && row.key === effect)?.count ?? 0;
    return { at: new Date(start * HOUR_MS), allow: count("allow"), hold: count("hold"), deny: count("deny") };
  });
  return { step, points, denied: await topRules("denied"), observed: await topRules("observed") };
}
