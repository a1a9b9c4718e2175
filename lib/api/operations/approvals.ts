import { z } from "zod";
import { decidedSchema, decideRequest, decisionSchema } from "@/lib/approvals/deciding";
import { describeRequest, viewCall, withdrawRequest } from "@/lib/approvals/detail";
import { listRequests } from "@/lib/approvals/inbox";
import {
  callViewSchema,
  inboxFilterSchema,
  inboxItemSchema,
  requestDetailSchema,
} from "@/lib/approvals/shapes";
import { pageOf } from "@/lib/base/page";
import { acts, reads } from "../operation";

const byRef = z.object({ ref: z.string() });

/** Approvers and sponsors need no console role, so each operation checks whose request it is. */
export const approvals = {
  list: reads("member")
    .route({ method: "GET", path: "/approvals", summary: "List approval requests, newest first" })
    .input(inboxFilterSchema.prefault({}))
    .output(pageOf(inboxItemSchema))
    .handler(({ context: { core, caller }, input }) => listRequests(core, caller.account, input)),

  get: reads("member")
    .route({
      method: "GET",
      path: "/approvals/{ref}",
      summary: "Read a request, and whether you may decide it",
    })
    .input(byRef)
    .output(requestDetailSchema)
    .handler(({ context: { core, caller }, input }) => describeRequest(core, caller.account, input.ref)),

  call: reads("member")
    .route({
      method: "GET",
      path: "/approvals/{ref}/call",
      summary: "Read a request's call, with secrets masked",
    })
    .input(byRef)
    .output(callViewSchema)
    .handler(({ context, input }) => viewCall(context.approvals, context.caller.account, input.ref)),

  decide: acts("member")
    .route({ method: "POST", path: "/approvals/{ref}/decision", summary: "Approve or deny a request" })
    .input(decisionSchema)
    .output(decidedSchema)
    .handler(({ context, input }) => decideRequest(context.approvals, context.caller, input)),

  withdraw: acts("member")
    .route({
      method: "DELETE",
      path: "/approvals/{ref}",
      summary: "Withdraw a request, or an approval not yet used",
    })
    .input(byRef)
    .handler(({ context: { core, caller }, input }) => withdrawRequest(core, caller, input.ref)),
};
