import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { callSchema, getRun, historyQuery, listCalls, listRuns, runSchema } from "@/lib/budgets/history";
import { listProviders, providerSummary } from "@/lib/budgets/providers";
import {
  breakdownQuery,
  budgetReport,
  getBudget,
  listBudgets,
  readBreakdown,
  readSpend,
  spendQuery,
  spendReport,
  totalsSchema,
} from "@/lib/budgets/reports";
import { endRun, newRun, renewRun, startedRun, startRun } from "@/lib/budgets/runs";
import { reads } from "../operation";
import { inSession } from "./in-session";

export const budgets = {
  list: reads("viewer")
    .route({ method: "GET", path: "/budgets", summary: "List the budgets, each with its biggest spender" })
    .output(z.array(budgetReport))
    .handler(({ context }) => listBudgets(context.core)),

  get: reads("viewer")
    .route({ method: "GET", path: "/budgets/{name}", summary: "Show who has spent the most of a budget" })
    .input(z.object({ name: z.string() }))
    .output(budgetReport)
    .handler(({ context, input }) => getBudget(context.core, input.name)),

  providers: reads("viewer")
    .route({ method: "GET", path: "/model-providers", summary: "List the model providers" })
    .output(z.array(providerSummary))
    .handler(({ context }) => listProviders(context.core)),

  spend: reads("viewer")
    .route({ method: "GET", path: "/spend", summary: "Daily spend of the workspace, a user or a run" })
    .input(spendQuery)
    .output(spendReport)
    .handler(({ context, input }) => readSpend(context.core, input)),

  breakdown: reads("viewer")
    .route({ method: "GET", path: "/spend/breakdown", summary: "Spend by user or by model" })
    .input(breakdownQuery)
    .output(z.array(totalsSchema.extend({ name: z.string() })))
    .handler(({ context, input }) => readBreakdown(context.core, input)),

  calls: reads("viewer")
    .route({ method: "GET", path: "/model-calls", summary: "List model calls, the latest first" })
    .input(historyQuery)
    .output(pageOf(callSchema))
    .handler(({ context, input }) => listCalls(context.core, input)),

  runs: reads("viewer")
    .route({ method: "GET", path: "/runs", summary: "List runs, the latest first" })
    .input(historyQuery)
    .output(pageOf(runSchema))
    .handler(({ context, input }) => listRuns(context.core, input)),

  startRun: inSession
    .route({
      method: "POST",
      path: "/run",
      summary: "Make the caller's session a run, with a key for model calls",
    })
    .input(newRun)
    .output(startedRun)
    .handler(({ context, input }) => startRun(context.core, context.agent, input)),

  renewRun: inSession
    .route({ method: "POST", path: "/run/renew", summary: "Keep the run's key working for another day" })
    .handler(({ context }) => renewRun(context.core, context.agent)),

  endRun: inSession
    .route({ method: "POST", path: "/run/end", summary: "End the run, and say what it spent" })
    .output(runSchema)
    .handler(async ({ context: { core, agent } }) => {
      await endRun(core, agent);
      return getRun(core, agent.session);
    }),
};
