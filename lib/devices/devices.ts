import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Caller } from "@/lib/identity/callers";
import { hasConsoleRole } from "@/lib/identity/console-roles";
import type { Row, Tx } from "@/lib/store/types";
import { type Device, deviceSchema } from "./shapes";

export function toDevice(row: Row.Device): Device {
  const digits = String(Number.parseInt(sha256(row.id).slice(0, 10), 16) % 1e6).padStart(6, "0");
  const state = row.revokedAt ? "revoked" : row.admittedAt ? "active" : "waiting";
  const keyId = row.credentialId ?? row.publicKey;
  return deviceSchema.parse({ ...row, state, keyId, code: `${digits.slice(0, 3)} ${digits.slice(3)}` });
}

/** Newest first: one person's, or everyone's. */
export async function listDevices(core: Core, user?: string): Promise<Device[]> {
  return (await core.db.device.findMany({ where: { user }, orderBy: { id: "desc" } })).map(toDevice);
}

/** A device that the caller may manage: their own, or anyone's for an admin. */
export async function managedDevice(tx: Tx, { account }: Caller, id: string): Promise<Device> {
  const user = hasConsoleRole(account.consoleRole, "admin") ? undefined : account.name;
  const row = await tx.device.findFirst({ where: { id, user } });
  if (row) return toDevice(row);
  throw new Refusal("NOT_FOUND", `You have no device ${id}. See the ids with: strazactl devices list`);
}

/** Takes no signature, as a lost device cannot give one. */
export async function revokeDevice(core: Core, caller: Caller, id: string): Promise<Device> {
  const device = await core.audit.transaction(async (tx, note) => {
    const { user, kind, name } = await managedDevice(tx, caller, id);
    const { count } = await tx.device.updateMany({
      where: { id, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    if (count > 0)
      note({ ...caller.actor, kind: "device.revoked", target: user, details: { id, kind, name } });
    return managedDevice(tx, caller, id);
  });
  core.bus.publish("device", id);
  return device;
}
