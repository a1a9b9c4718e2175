import type { Note } from "@/lib/chain/log";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Row, Tx } from "@/lib/store/types";
import { ENDINGS, type ExecutionState, RUNNING_STATES, type StepState } from "./states";

/** What happens to the step that an execution is at. The execution's own state follows from it. */
export interface Move {
  step: Exclude<StepState, "running" | "not_reached"> | "ready" | "claimed" | "calling";
  ref?: string;
  message?: string;
  sealedResult?: string;
  /** The person who made it happen, if one did. */
  by?: Actor;
}

function stateAfter({ position, stepCount }: Row.FlowExecution, { step }: Move): [ExecutionState, number] {
  if (step !== "succeeded" && step !== "skipped") return [step, position];
  return position + 1 < stepCount ? ["ready", position + 1] : ["succeeded", position];
}

/**
 * The one way in which an execution changes. It takes effect only if nothing else has changed the row
 * since it was read, so of several replicas that try the same move, one makes it.
 */
export async function applyMove(
  tx: Tx,
  note: Note,
  from: Row.FlowExecution,
  move: Move,
  now: Date,
): Promise<Row.FlowExecution | undefined> {
  const { id, flow, user, revision } = from;
  const [state, position] = stateAfter(from, move);
  const ended = ENDINGS.some((ending) => ending === state);
  const data = { state, position, revision: revision + 1, seenAt: now, endedAt: ended ? now : null };
  const waitsFor = state === "waiting" ? (move.ref ?? null) : null;
  const { count } = await tx.flowExecution.updateMany({
    where: { id, revision },
    data: { ...data, ref: waitsFor },
  });
  if (count === 0) return undefined;

  const { ref, sealedResult, message = null } = move;
  const key = { executionId: id, position: from.position };
  const moving = RUNNING_STATES.some((running) => running === move.step);
  // Cancelling cannot take back a call that has gone out.
  const unsure = move.step === "cancelled" && (from.state === "calling" || from.state === "unknown");
  const step = {
    ...{ ref, sealedResult, message: message?.replaceAll("\0", "") ?? null },
    state: moving ? "running" : unsure ? "unknown" : move.step,
    endedAt: moving || move.step === "waiting" ? null : now,
  };
  await tx.flowStepRun.upsert({
    where: { executionId_position: key },
    create: { ...key, ...step },
    update: step,
  });

  const entry = { user, source: "flow", ...move.by, session: id, target: flow, ref };
  const details = { step: from.position + 1, state: move.step };
  if (!moving || move.by) note({ ...entry, kind: "flow.step", details });
  if (ended) {
    note({ ...entry, kind: "flow.ended", details: { state } });
    await tx.session.updateMany({ where: { id }, data: { endedAt: now } });
  }
  return { ...from, ...data, ref: waitsFor };
}

/** Returns the execution as moved, or nothing if something else moved it first. */
export async function move(
  core: Core,
  from: Row.FlowExecution,
  to: Move,
): Promise<Row.FlowExecution | undefined> {
  const moved = await core.audit.transaction(async (tx, note) =>
    applyMove(tx, note, from, to, await core.store.now(tx)),
  );
  if (moved) core.bus.publish("flow", from.id);
  return moved;
}
