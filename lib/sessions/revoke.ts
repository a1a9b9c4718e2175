import { Refusal } from "@/lib/base/errors";
import { type Actor, changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { holdActor } from "@/lib/identity/tokens";
import type { Row, Tx } from "@/lib/store/types";

export async function sessionRow(tx: Tx, id: string): Promise<Row.Session> {
  const session = await tx.session.findUnique({ where: { id } });
  if (session) return session;
  throw new Refusal("NOT_FOUND", `There is no session ${id}. See the ids with: strazactl sessions list`);
}

/** The agent reads the reason when its next call is denied. */
export function revokeSession(core: Core, actor: Actor, id: string, reason?: string): Promise<void> {
  return changeIdentity(core, async (tx, note) => {
    const { user, revokedAt } = await sessionRow(tx, id);
    if (revokedAt) return;
    const revokedReason = reason || `revoked by ${actor.user}`;
    await tx.session.update({ where: { id }, data: { revokedAt: new Date(), revokedReason } });
    note({
      ...actor,
      kind: "session.revoked",
      session: id,
      target: user,
      details: { reason: revokedReason },
    });
  });
}

export function setMachineDisabled(core: Core, actor: Actor, id: string, disabled: boolean): Promise<void> {
  return changeIdentity(core, async (tx, note) => {
    await holdActor(tx, actor);
    const machine = await tx.machine.findUnique({ where: { id } });
    if (!machine) {
      throw new Refusal("NOT_FOUND", `There is no machine ${id}. See the ids with: strazactl machines list`);
    }
    await tx.machine.update({ where: { id }, data: { revokedAt: disabled ? new Date() : null } });
    note({
      ...actor,
      kind: disabled ? "machine.disabled" : "machine.enabled",
      machine: id,
      target: machine.user,
    });
  });
}
