import { withdraw } from "@/lib/approvals/ending";
import { announce } from "@/lib/approvals/opening";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import { LIMITS, MiB } from "@/lib/base/limits";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Account } from "@/lib/identity/accounts";
import type { Caller } from "@/lib/identity/callers";
import { holdActor } from "@/lib/identity/tokens";
import type { Row } from "@/lib/store/types";
import { type Inputs, readInputs } from "./inputs";
import { type Execution, sealPlan } from "./plan";
import { type Resolution, shownState } from "./states";
import { applyMove, move } from "./transitions";

export async function startExecution(
  core: Core,
  actor: Actor,
  name: string,
  given: Inputs,
): Promise<Row.FlowExecution> {
  const flow = (await core.live.current()).config.documents.Flow.get(name);
  if (!flow)
    throw new Refusal(
      "NOT_FOUND",
      `There is no flow named "${name}". See the names with: strazactl flows list`,
    );
  const inputs = readInputs(flow, given);
  if (JSON.stringify(inputs).length > LIMITS.documentBytes) {
    throw new Refusal(
      "PAYLOAD_TOO_LARGE",
      `The inputs pass the limit of ${LIMITS.documentBytes / MiB} MiB. Let a call read large data.`,
    );
  }
  const id = newId();
  const { user } = actor;
  const { steps } = flow.spec;
  const sealedPlan = sealPlan(core.vault, id, { steps, inputs });
  const execution = await core.audit.transaction(async (tx, note) => {
    await holdActor(tx, actor);
    await tx.session.create({ data: { id, user, harness: "flow", attestation: "none" } });
    note({ ...actor, kind: "flow.started", session: id, target: name });
    return tx.flowExecution.create({
      data: { id, flow: name, user, state: "ready", stepCount: steps.length, sealedPlan },
    });
  });
  core.bus.publish("flow", id);
  return execution;
}

export const mayManage = (account: Account, { user }: Row.FlowExecution): boolean =>
  account.name === user || account.consoleRole === "admin";

/** An execution, for whoever started it or has a console role. */
export async function readExecution({ db }: Core, viewer: Account, id: string): Promise<Execution> {
  const execution = await db.flowExecution.findUnique({ where: { id }, include: { steps: true } });
  if (execution && (viewer.consoleRole || viewer.name === execution.user)) return execution;
  throw new Refusal("NOT_FOUND", `There is no execution ${id}. See the ids with: strazactl flows executions`);
}

async function readOwn(core: Core, { account }: Caller, id: string): Promise<Execution> {
  const execution = await readExecution(core, account, id);
  if (mayManage(account, execution)) return execution;
  throw new Refusal(
    "FORBIDDEN",
    `Only ${execution.user}, who started it, or an admin can do this. Ask one of them.`,
  );
}

export async function cancelExecution(core: Core, caller: Caller, id: string): Promise<void> {
  const execution = await readOwn(core, caller, id);
  if (execution.endedAt)
    throw new Refusal("CONFLICT", `This execution has already ended: it is ${execution.state}.`);
  const { actor } = caller;
  const cancelled = await core.audit.transaction(async (tx, note) => {
    const now = await core.store.now(tx);
    const moved = await applyMove(
      tx,
      note,
      execution,
      { step: "cancelled", message: `Cancelled by ${actor.user}`, by: actor },
      now,
    );
    if (moved && execution.ref) await withdraw(tx, note, execution.ref, actor, now);
    return moved;
  });
  // It moved on meanwhile, so it is cancelled where it is now.
  if (!cancelled) return cancelExecution(core, caller, id);
  core.bus.publish("flow", id);
  if (execution.ref) announce(core, execution.ref);
}

export async function resolveExecution(
  core: Core,
  caller: Caller,
  id: string,
  resolution: Resolution,
): Promise<void> {
  const execution = await readOwn(core, caller, id);
  const by = caller.actor;
  const moved =
    execution.state === "unknown" &&
    (await move(
      core,
      execution,
      resolution === "retry"
        ? { step: "ready", by }
        : { step: "skipped", message: `${by.user} chose to go on without it`, by },
    ));
  if (!moved) {
    const state = shownState((await readOwn(core, caller, id)).state);
    throw new Refusal("CONFLICT", `No call of this execution has an unknown outcome: it is ${state}.`);
  }
}
