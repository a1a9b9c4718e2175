import { z } from "zod";
import { approvalReport, reportApprovals } from "@/lib/reports/approvals";
import { decisionReport, period, reportDecisions } from "@/lib/reports/decisions";
import { firstRun, readFirstRun } from "@/lib/reports/first-run";
import { reads } from "../operation";

export const overview = {
  get: reads("viewer")
    .route({
      method: "GET",
      path: "/overview",
      summary: "Decisions over time, the busiest rules, and how long people take",
    })
    .input(z.object({ period: period.default("day") }))
    .output(z.object({ decisions: decisionReport, approvals: approvalReport }))
    .handler(async ({ context: { core }, input }) => ({
      decisions: await reportDecisions(core, input.period),
      approvals: await reportApprovals(core, input.period),
    })),

  firstRun: reads("viewer")
    .route({
      method: "GET",
      path: "/overview/first-run",
      summary: "Which steps to a first approved call are done",
    })
    .output(firstRun)
    .handler(({ context }) => readFirstRun(context.core)),
};
