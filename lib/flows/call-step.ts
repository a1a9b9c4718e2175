import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import type { FlowStep } from "@/lib/documents/kinds/flow";
import { fill } from "@/lib/documents/template";
import type { UserCall } from "@/lib/gateway/calls/as-user";
import type { Gateway } from "@/lib/gateway/gateway";
import { maskSecrets } from "@/lib/masking/mask";
import { readStanding } from "@/lib/sessions/standing";
import { type Execution, type Plan, sealResult, valuesOf } from "./plan";
import { type Move, move } from "./transitions";

/** The pause before each attempt. Only a call that never went out, as at a rate limit, gets another. */
const PAUSES_MS = [0, 1000, 4000];

async function send(core: Core, gateway: Gateway, execution: Execution, call: UserCall): Promise<Move> {
  const { stopping } = core.jobs;
  let message = "";
  for (const pause of PAUSES_MS) {
    if (pause) await sleep(pause, undefined, { signal: stopping }).catch(() => {});
    if (stopping.aborted || call.signal.aborted) return { step: "ready" };
    const outcome = await gateway.callTool(call);
    if (outcome.ran === "yes") {
      const sealedResult = sealResult(core.vault, execution, outcome.result);
      return { step: outcome.isError ? "failed" : "succeeded", sealedResult };
    }
    message = maskSecrets(outcome.reason);
    if (outcome.ran === "unknown") return { step: "unknown", message };
    if (outcome.effect === "hold" && outcome.ref) return { step: "waiting", ref: outcome.ref };
    if (!outcome.transient) return { step: "denied", message, ref: outcome.ref };
  }
  return { step: "failed", message };
}

/**
 * One replica claims the step, and commits that it is calling just before the call goes out. So a crash
 * before that point loses nothing, and one after it leaves the outcome unknown but never repeats the call.
 */
export async function makeCall(
  core: Core,
  gateway: Gateway,
  execution: Execution,
  plan: Plan,
  step: FlowStep,
): Promise<void> {
  const { id, position } = execution;
  const args = fill(step.arguments ?? {}, valuesOf(core.vault, plan, execution)) as JsonObject;
  const agent = await readStanding(core.db, id);
  const claimed = await move(core, execution, { step: "claimed" });
  if (!claimed) return;

  let current = claimed;
  const outrun = new AbortController();
  async function beforeSend(): Promise<void> {
    const calling = await move(core, current, { step: "calling" });
    if (calling) current = calling;
    else {
      outrun.abort();
      throw new Refusal("CONFLICT", "The execution was cancelled before this call went out.");
    }
  }
  const [app = "", ...tool] = (step.call ?? "").split("__");
  const call = {
    agent,
    app,
    tool: tool.join("__"),
    args,
    signal: outrun.signal,
    maxWaitSeconds: 0,
    beforeSend,
  };
  const outcome = await send(core, gateway, execution, call);
  if ((await move(core, current, outcome)) || !outcome.sealedResult) return;

  // It was cancelled meanwhile, but what the call did is still worth knowing.
  await core.db.flowStepRun.updateMany({
    where: { executionId: id, position, execution: { state: "cancelled" } },
    data: { state: outcome.step, sealedResult: outcome.sealedResult },
  });
  core.bus.publish("flow", id);
}
