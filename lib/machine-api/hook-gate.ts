import { DATABASE_OUT_OF_REACH } from "@/lib/answers/approvals";
import type { Approvals } from "@/lib/approvals/service";
import { isRefusal } from "@/lib/base/errors";
import { bearerOf } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import { type AnswerOf, HEARTBEAT_MS, type RequestOf } from "@/lib/protocol/machine-api";
import { authenticateAgent } from "@/lib/sessions/authenticate";
import { lineStream } from "./line-stream";

/** A call that a hook may not allow by itself. The gate decides it again, by the server's own policy. */
export async function gateForHook(
  core: Core,
  approvals: Approvals,
  request: Request,
  { id, event, disk, maxWaitSeconds }: RequestOf<"gate">,
): Promise<Response> {
  const agent = await authenticateAgent(core, bearerOf(request)).catch((error) => {
    if (isRefusal(error) && error.code !== "SERVICE_UNAVAILABLE") throw error;
  });
  if (!agent) return Response.json({ outcome: { effect: "deny", reason: DATABASE_OUT_OF_REACH } });

  const realPaths = new Map(disk.realPaths);
  const lists = new Map(disk.lists);
  return lineStream<AnswerOf<"gate">>(async (send) => {
    let heartbeat: NodeJS.Timeout | undefined;
    const outcome = await approvals.gate({
      id,
      agent,
      // A server that the harness calls directly never inherits the grant of an App with the same name.
      event: { ...event, workspace: agent.workspace, granted: false },
      input: event.args,
      via: "hook",
      disk: {
        realPath: (path) => realPaths.get(path) ?? path,
        list: (directory) => lists.get(directory) ?? [],
      },
      listsAwaitTool: true,
      maxWaitSeconds,
      signal: request.signal,
      onWait(ref) {
        send({ waiting: ref });
        heartbeat = setInterval(() => send({ waiting: ref }), HEARTBEAT_MS.gate);
      },
    });
    clearInterval(heartbeat);
    send({ outcome });
  });
}
