import { announce } from "@/lib/approvals/opening";
import { ask, consume, readRequest, type Standing } from "@/lib/approvals/requests";
import type { Core } from "@/lib/core/core";
import type { FlowStep } from "@/lib/documents/kinds/flow";
import { readStanding } from "@/lib/sessions/standing";
import { type Execution, type Plan, valuesOf } from "./plan";
import { callsAfter, titleOf, whatIsApproved } from "./preview";
import { applyMove, move } from "./transitions";

/** Takes back the approval's side of a transaction when another replica moved the execution first. */
class Outrun extends Error {}

function unlessOutrun(error: unknown): undefined {
  if (!(error instanceof Outrun)) throw error;
}

export async function askToGoOn(
  core: Core,
  execution: Execution,
  plan: Plan,
  step: FlowStep & { approval: object },
): Promise<void> {
  const { id, flow, user, position, stepCount } = execution;
  const values = valuesOf(core.vault, plan, execution);
  // The title is stored readable, and the audit keeps it.
  const title = titleOf(step, flow, core.settings.privacy.arguments === "masked" ? values : {});
  const calls = callsAfter(plan, position).map(
    ({ call }, offset) => `${call} (step ${position + offset + 2})`,
  );
  const ref = await core.audit
    .transaction(async (tx, note) => {
      const { ref } = await ask(core, tx, note, {
        kind: "flow_step",
        key: `${id} ${position}`,
        user,
        session: id,
        source: "flow",
        target: flow,
        href: `/console/flows/${id}`,
        title,
        facts: [
          { label: "Flow", value: flow },
          { label: "Step", value: `${position + 1} of ${stepCount}` },
          ...(calls.length > 0 ? [{ label: "Then it calls", value: calls.join(", ") }] : []),
        ],
        input: whatIsApproved(plan, position, values),
        approvers: step.approval.approvers,
        selfApproval: true,
        windowSeconds: step.approval.wait_seconds,
      });
      if (await applyMove(tx, note, execution, { step: "waiting", ref }, await core.store.now(tx)))
        return ref;
      throw new Outrun();
    })
    .catch(unlessOutrun);
  if (!ref) return;
  announce(core, ref);
  core.bus.publish("flow", id);
}

const verdictOf = (verb: string, { decidedBy, reason }: Standing): string =>
  `${verb} by ${decidedBy}${reason ? `. Reason: ${reason}` : ""}`;

/** Moves a waiting execution on if its request has been decided or has ended. */
export async function followRequest(
  core: Core,
  execution: Execution,
  step: FlowStep,
  ref: string,
): Promise<void> {
  const request = await readRequest(core, core.db, ref);
  if (request?.stage === "pending") return;
  if (request?.stage === "denied") {
    await move(core, execution, { step: "denied", ref, message: verdictOf("Denied", request) });
  } else if (!request || request.stage === "expired") {
    await move(core, execution, { step: "expired", ref, message: "The request expired or was withdrawn" });
  } else if (step.call) {
    // Policy held this call, and the gateway uses the approval when the call is made again.
    await move(core, execution, { step: "ready", ref });
  } else {
    await core.audit
      .transaction(async (tx, note) => {
        await readStanding(tx, execution.id);
        const approved = { step: "succeeded", ref, message: verdictOf("Approved", request) } as const;
        const moved = await applyMove(tx, note, execution, approved, await core.store.now(tx));
        if (!moved || !(await consume(core, tx, note, ref, { session: execution.id }))) throw new Outrun();
      })
      .catch(unlessOutrun);
    core.bus.publish("approval", ref);
    core.bus.publish("flow", execution.id);
  }
}
