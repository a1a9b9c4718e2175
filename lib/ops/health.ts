import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";

/** Ready means that it can decide: its copy of policy is within its lease, and it is not stopping. */
export async function readiness(core: Core): Promise<Response> {
  if (core.jobs.stopping.aborted)
    throw new Refusal("SERVICE_UNAVAILABLE", "The server is stopping. Use another replica.");
  await core.live.current();
  return Response.json({ status: "ready" });
}
