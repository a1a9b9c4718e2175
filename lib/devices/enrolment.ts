import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import type { Caller } from "@/lib/identity/callers";
import { hasConsoleRole } from "@/lib/identity/console-roles";
import { holdActor } from "@/lib/identity/tokens";
import type { Notice } from "@/lib/notify/notice";
import { queueNotice } from "@/lib/notify/outbox";
import type { Tx } from "@/lib/store/types";
import { spendChallenge } from "./challenges";
import { managedDevice, toDevice } from "./devices";
import { checkNewKey } from "./keys";
import type { Device, NewDevice, Signature } from "./shapes";
import { type Proof, verifyClaim } from "./signatures";

const FRESH_MINUTES = 5;
const MOST_DEVICES = 20;

/** Until when this sign-in is recent enough to add a device. */
export const freshUntil = ({ token }: Caller): Date =>
  new Date(token.createdAt.getTime() + FRESH_MINUTES * 60_000);

/** A command's credential sits in a file or a process that an agent may read. */
export function refuseUnlessInBrowser({ token }: Caller): void {
  if (token.kind === "browser") return;
  throw new Refusal("FORBIDDEN", "Only a person in a browser does this. Open the self-service page.");
}

function noticeOf({ user, name, state, kind }: Device): Notice {
  return {
    event: "device.added",
    title: state === "active" ? "A device was added to your account" : "A new device waits to be admitted",
    target: `${name} (${kind})`,
    path: "/self-service/devices",
    recipients: [user],
  };
}

/**
 * Only a person's very first device is active at once. Revoked ones count, or else a stolen password
 * would be enough to revoke every device and start again.
 */
export async function addDevice(core: Core, caller: Caller, added: NewDevice): Promise<Device> {
  refuseUnlessInBrowser(caller);
  if (freshUntil(caller) < new Date()) {
    throw new Refusal(
      "CONFIRMATION_REQUIRED",
      `Adding a device needs a sign-in from the last ${FRESH_MINUTES} minutes. Sign in again.`,
    );
  }
  const user = caller.account.name;
  const device = await core.audit.transaction(async (tx, note) => {
    // Its lock also keeps two devices from both being the first.
    await holdActor(tx, caller.actor);
    const statement = await spendChallenge(core, tx, user, { act: "add" }, added.challenge);
    const key = await checkNewKey(core, added, statement);
    const earlier = await tx.device.findMany({ where: { user } });
    if (earlier.filter(({ revokedAt }) => !revokedAt).length >= MOST_DEVICES) {
      throw new Refusal("TOO_MANY_REQUESTS", `You have ${MOST_DEVICES} devices already. Revoke one first.`);
    }
    if (key.credentialId && (await tx.device.count({ where: { credentialId: key.credentialId } })) > 0) {
      throw new Refusal("CONFLICT", "This passkey was added before. Create a new one.");
    }

    const { kind, name } = added;
    const admittedAt = earlier.length === 0 ? new Date() : null;
    const device = toDevice(
      await tx.device.create({ data: { ...key, id: newId(), user, kind, name, admittedAt } }),
    );
    const details = { id: device.id, kind, name, state: device.state, publicKey: key.publicKey };
    note({ ...caller.actor, kind: "device.added", target: user, details });
    await queueNotice(core, tx, noticeOf(device), ["email", "push"]);
    return device;
  });
  core.bus.publish("device", device.id);
  core.bus.publish("outbox");
  return device;
}

/** Whether the caller's word is enough to admit a device of this user, without a signature. */
export function mayVouchFor(core: Core, { account }: Caller, user: string): boolean {
  const needsAnother = core.settings.admin.secondPerson && user === account.name;
  return hasConsoleRole(account.consoleRole, "admin") && !needsAnother;
}

/**
 * A browser's key can be copied from disk. If it could admit a passkey beside the person's own, it would
 * meet `requirePasskey` too. Revoked passkeys count, as revoking takes no signature.
 */
async function refuseUnlessEnough(
  tx: Tx,
  { user, kind }: Pick<Device, "user" | "kind">,
  proof?: Proof,
): Promise<void> {
  if (!proof) {
    throw new Refusal(
      "FORBIDDEN",
      "A further device is admitted by a device that you already have, or by an admin. Open Devices on one of those, or ask an admin.",
    );
  }
  if (kind === "browser" || proof.kind === "passkey") return;
  if ((await tx.device.count({ where: { user, kind, admittedAt: { not: null } } })) > 0) {
    throw new Refusal(
      "FORBIDDEN",
      "A further passkey is admitted by a passkey that you already have, or by an admin. Use that passkey, or ask an admin.",
    );
  }
}

/** Makes a waiting device active, on the signature of another of its person's devices or an admin's word. */
export async function admitDevice(
  core: Core,
  caller: Caller,
  id: string,
  signature?: Signature,
): Promise<Device> {
  refuseUnlessInBrowser(caller);
  const device = await core.audit.transaction(async (tx, note) => {
    await holdActor(tx, caller.actor);
    const { user, kind, name } = await managedDevice(tx, caller, id);
    const proof = signature && (await verifyClaim(core, tx, user, { act: "admit", device: id }, signature));
    if (!mayVouchFor(core, caller, user)) await refuseUnlessEnough(tx, { user, kind }, proof);
    const { count } = await tx.device.updateMany({
      where: { id, admittedAt: null, revokedAt: null },
      data: { admittedAt: new Date() },
    });
    if (count === 0) throw new Refusal("CONFLICT", "This device is no longer waiting. Reload the list.");
    note({ ...caller.actor, kind: "device.admitted", target: user, details: { id, kind, name, proof } });
    return managedDevice(tx, caller, id);
  });
  core.bus.publish("device", id);
  return device;
}
