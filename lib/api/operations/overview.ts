import { z } from "zod";
import { decisionReport, period, reportDecisions } from "@/lib/reports/decisions";
import { reads } from "../operation";

const periodInput = z.object({ period: period.default("day") });

export const overview = {
  decisions: reads("viewer")
    .route({
      method: "GET",
      path: "/overview/decisions",
      summary: "Decisions over time, and the busiest rules",
    })
    .input(periodInput)
    .output(decisionReport)
    .handler(({ context, input }) => reportDecisions(context.core, input.period)),
};
