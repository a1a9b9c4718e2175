import type { Core } from "@/lib/core/core";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";
import { Arguments, type MachineReader } from "./arguments";
import type { Desk } from "./desk";
import { forgetFinished, sweep } from "./ending";
import type { GateCall } from "./gate";
import { Hold } from "./hold";
import { type Standing, standingOf } from "./requests";
import { approvalTools } from "./tools";
import { Waiters } from "./waiters";

const SWEEP_MS = 1000;
const RETENTION_MS = 10 * 60_000;

/** The one approval service: hooks, the gateway, budgets and flows all ask through it. */
export interface Approvals extends Desk {
  gate: GateCall;
  tools: readonly BuiltInTool[];
  /** Waits for a decision. The request is still pending if the time, the caller or the server ran out. */
  wait(ref: string, seconds: number, signal: AbortSignal): Promise<Standing>;
  /** Says how to reach the daemons that keep arguments under `privacy.arguments: onMachine`. */
  serveFromMachines(reader: MachineReader): void;
}

export function startApprovals(core: Core): Approvals {
  const desk = { core, waiters: new Waiters(core), args: new Arguments(core) };
  core.jobs.every("approval-expiry", SWEEP_MS, () => sweep(core));
  core.jobs.every("approval-retention", RETENTION_MS, () => forgetFinished(core));
  return {
    ...desk,
    gate: (call) => new Hold(desk, call).run(),
    tools: approvalTools(desk),
    async wait(ref, seconds, signal) {
      const request = await core.db.approval.findUniqueOrThrow({ where: { id: ref } });
      const settled = await desk.waiters.wait({ request, now: await core.store.now() }, seconds, signal);
      return standingOf(settled.request, settled.now);
    },
    serveFromMachines(reader) {
      desk.args.readFromMachine = reader;
    },
  };
}
