import { z } from "zod";
import type { Core } from "@/lib/core/core";
import { beginningOf, type Period } from "./decisions";

export const approvalReport = z.object({
  pending: z.int(),
  secondsToDecide: z
    .array(z.number())
    .describe("For the period's latest 1,000 decisions, from quickest to slowest."),
});

export async function reportApprovals(
  { db, store }: Core,
  period: Period,
): Promise<z.infer<typeof approvalReport>> {
  const pending = await db.approval.count({ where: { state: "pending", dueAt: { gt: await store.now() } } });
  const decided = await db.approval.findMany({
    where: { decidedAt: { gte: beginningOf(period) }, decidedBy: { not: null } },
    select: { createdAt: true, decidedAt: true },
    orderBy: { id: "desc" },
    take: 1000,
  });
  const secondsToDecide = decided.map(
    ({ createdAt, decidedAt }) => (Number(decidedAt) - Number(createdAt)) / 1000,
  );
  return { pending, secondsToDecide: secondsToDecide.sort((a, b) => a - b) };
}
