import { Refusal } from "@/lib/base/errors";
import type { Note } from "@/lib/chain/log";
import { type Actor, changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Prisma, Tx } from "@/lib/store/types";
import { ISSUED_KINDS, SIGN_IN_KINDS } from "./tokens";

async function revokeTokens(tx: Tx, note: Note, actor: Actor, where: Prisma.TokenWhereInput): Promise<void> {
  const now = new Date();
  const tokens = await tx.token.updateManyAndReturn({
    where: { ...where, revokedAt: null },
    data: { revokedAt: now },
  });
  for (const { id, kind, user } of tokens) {
    if (kind === "gateway" || kind === "agent")
      await tx.session.updateMany({ where: { user, token: id, endedAt: null }, data: { endedAt: now } });
    note({ ...actor, kind: "token.revoked", target: user, details: { id, kind } });
  }
}

export function revokeToken(core: Core, actor: Actor, id: string): Promise<void> {
  return changeIdentity(core, async (tx, note) => {
    if ((await tx.token.count({ where: { id } })) === 0)
      throw new Refusal("NOT_FOUND", `There is no token ${id}. See the ids with: strazactl tokens list`);
    await revokeTokens(tx, note, actor, { id });
  });
}

export async function endSignIns(tx: Tx, user: string): Promise<void> {
  const signIns = { user, kind: { in: [...SIGN_IN_KINDS] }, revokedAt: null };
  await tx.token.updateMany({ where: signIns, data: { revokedAt: new Date() } });
  await tx.pairing.deleteMany({ where: { OR: [{ user }, { confirmedBy: user }] } });
  // The person's own browsers subscribe again on their next page load.
  await tx.pushSubscription.deleteMany({ where: { user } });
}

/** Revokes the tokens, machines, devices and running flows that whoever had this person's password could have added. */
export async function revokeAddedBy(tx: Tx, note: Note, actor: Actor, person: string): Promise<void> {
  const data = { revokedAt: new Date() };
  // Tokens come first: an enrolment that is spending one holds this up until its machine is there to find.
  await revokeTokens(tx, note, actor, {
    createdBy: person,
    kind: { in: [...ISSUED_KINDS] },
    expiresAt: { gt: data.revokedAt },
  });
  const machines = await tx.machine.updateManyAndReturn({
    where: { OR: [{ enrolledBy: person }, { enrolledBy: null, user: person }], revokedAt: null },
    data,
  });
  for (const { id, user } of machines)
    note({ ...actor, kind: "machine.disabled", machine: id, target: user });
  // A flow acts only through its session, and fails at the first step that finds it ended.
  await tx.session.updateMany({
    where: { user: person, harness: "flow", endedAt: null },
    data: { endedAt: data.revokedAt },
  });
  const devices = await tx.device.updateManyAndReturn({ where: { user: person, revokedAt: null }, data });
  for (const { id, kind, name } of devices)
    note({ ...actor, kind: "device.revoked", target: person, details: { id, kind, name } });
}
