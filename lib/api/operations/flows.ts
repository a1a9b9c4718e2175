import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { inputValue } from "@/lib/documents/kinds/flow";
import { askApproval, askSchema, askState, awaitAnswer, withdrawAsk } from "@/lib/flows/ask";
import { cancelExecution, resolveExecution, startExecution } from "@/lib/flows/executions";
import { RESOLUTIONS } from "@/lib/flows/states";
import {
  executionDetail,
  executionQuery,
  executionSummary,
  flowSummary,
  listExecutions,
  listFlows,
  showExecution,
  summaryOf,
} from "@/lib/flows/views";
import { acts, reads } from "../operation";
import { inSession } from "./in-session";

const id = z.uuid("give an execution's id, as strazactl flows executions lists it");
const ref = z.uuid();

export const flows = {
  list: reads("member")
    .route({ method: "GET", path: "/flows", summary: "List the flows" })
    .output(z.array(flowSummary))
    .handler(({ context }) => listFlows(context.core)),

  start: acts("member")
    .route({ method: "POST", path: "/flows/{name}/executions", summary: "Start a flow as the caller" })
    .input(z.object({ name: z.string(), inputs: z.record(z.string(), inputValue).default({}) }))
    .output(executionSummary)
    .handler(async ({ context: { core, caller }, input }) =>
      summaryOf(await startExecution(core, caller.actor, input.name, input.inputs)),
    ),

  executions: reads("viewer")
    .route({ method: "GET", path: "/flow-executions", summary: "List executions, the latest first" })
    .input(executionQuery)
    .output(pageOf(executionSummary))
    .handler(({ context, input }) => listExecutions(context.core, input)),

  get: reads("member")
    .route({ method: "GET", path: "/flow-executions/{id}", summary: "Show an execution step by step" })
    .input(z.object({ id }))
    .output(executionDetail)
    .handler(({ context: { core, caller }, input }) => showExecution(core, caller.account, input.id)),

  cancel: acts("member")
    .route({ method: "POST", path: "/flow-executions/{id}/cancel", summary: "End an execution" })
    .input(z.object({ id }))
    .handler(({ context: { core, caller }, input }) => cancelExecution(core, caller, input.id)),

  resolve: acts("member")
    .route({
      method: "POST",
      path: "/flow-executions/{id}/resolve",
      summary: "Go on after a call whose outcome is unknown",
    })
    .input(z.object({ id, resolution: z.enum(RESOLUTIONS) }))
    .handler(({ context: { core, caller }, input }) =>
      resolveExecution(core, caller, input.id, input.resolution),
    ),

  ask: inSession
    .route({
      method: "POST",
      path: "/approval-steps",
      summary: "Ask for an approval from an outside pipeline",
    })
    .input(askSchema)
    .output(askState)
    .handler(({ context: { core, agent }, input }) => askApproval(core, agent, input)),

  awaitAnswer: inSession
    .route({
      method: "POST",
      path: "/approval-steps/{ref}/await",
      summary: "Wait up to 25 seconds for its answer",
    })
    .input(z.object({ ref }))
    .output(askState)
    .handler(({ context: { approvals, agent }, input, signal }) =>
      awaitAnswer(approvals, agent, input.ref, signal),
    ),

  withdraw: inSession
    .route({ method: "DELETE", path: "/approval-steps/{ref}", summary: "Withdraw the request" })
    .input(z.object({ ref }))
    .handler(({ context: { core, agent }, input }) => withdrawAsk(core, agent, input.ref)),
};
