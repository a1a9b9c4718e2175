import { z } from "zod";
import { pageInput, pageOf } from "@/lib/base/page";
import { getSession, listedSession, listSessions, sessionDetail, sessionQuery } from "@/lib/reports/sessions";
import { revokeSession } from "@/lib/sessions/revoke";
import { readTranscript, turnSchema } from "@/lib/sessions/transcript";
import { acts, reads } from "../operation";

const id = z.guid();

export const sessions = {
  list: reads("viewer")
    .route({ method: "GET", path: "/sessions", summary: "List sessions, newest first" })
    .input(sessionQuery)
    .output(pageOf(listedSession))
    .handler(({ context, input }) => listSessions(context.core, input)),

  get: reads("viewer")
    .route({ method: "GET", path: "/sessions/{id}", summary: "One session" })
    .input(z.object({ id }))
    .output(sessionDetail)
    .handler(({ context, input }) => getSession(context.core, input.id)),

  // An act, so that neither an api token nor a login that an agent can read opens people's conversations.
  transcript: acts("admin")
    .route({
      method: "GET",
      path: "/sessions/{id}/transcript",
      summary: "Read what was recorded. The read is audited",
    })
    .input(pageInput.extend({ id }))
    .output(pageOf(turnSchema))
    .handler(({ context: { core, caller }, input }) => readTranscript(core, caller.actor, input.id, input)),

  revoke: acts("admin")
    .route({ method: "POST", path: "/sessions/{id}/revoke", summary: "Deny every further call of a session" })
    .input(
      z.object({
        id,
        reason: z
          .string()
          .trim()
          .max(200)
          .regex(/^\P{Cc}*$/u, "write it on one line")
          .optional(),
      }),
    )
    .handler(({ context: { core, caller }, input }) =>
      revokeSession(core, caller.actor, input.id, input.reason),
    ),
};
