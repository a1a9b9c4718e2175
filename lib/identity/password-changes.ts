import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { changeIdentity, SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Account } from "./accounts";
import type { Caller } from "./callers";
import { hashPassword, newPassword } from "./passwords";
import { browserMark, checkPassword } from "./sign-in";
import { holdActor } from "./tokens";
import { changeUser, updateUser, userChange } from "./users";

export const ownPasswordChange = z.object({
  current: z.string().max(1024),
  password: newPassword,
  revokeAccess: z
    .boolean()
    .default(false)
    .describe("Also revokes the machines, devices and tokens that you added."),
});

/** Ends every sign-in of the caller's but this one. Returns the mark that goes with the new password. */
export async function changeOwnPassword(
  core: Core,
  { actor, token }: Caller,
  { current, password, revokeAccess }: z.output<typeof ownPasswordChange>,
): Promise<{ mark: string }> {
  await checkPassword(core, { name: actor.user, password: current, source: actor.source, token });
  const passwordHash = await hashPassword(password);
  await changeIdentity(core, async (tx, note) => {
    await holdActor(tx, actor);
    const change = { name: actor.user, keepAccess: !revokeAccess, grant: [], revoke: [] };
    await updateUser(tx, note, actor, change, { passwordHash });
    await tx.token.update({ where: { id: token.id }, data: { revokedAt: null } });
  });
  return { mark: browserMark(core, passwordHash) };
}

export interface ResetOptions {
  /** The person also becomes an admin. */
  admin?: boolean;
  keepAccess?: boolean;
}

/**
 * The way back in, for whoever can run commands on the server: a new password, and the account enabled
 * and free of the identity provider.
 */
export async function resetPassword(
  core: Core,
  name: string,
  password: string,
  { admin, keepAccess }: ResetOptions = {},
): Promise<Account> {
  const consoleRole = admin ? "admin" : undefined;
  const { data, error } = userChange.safeParse({
    name,
    password,
    consoleRole,
    keepAccess,
    disabled: false,
    unlink: true,
  });
  if (data) return changeUser(core, SYSTEM, data);
  const faults = error.issues.map(({ path, message }) => `The ${path.join(".")} will not do: ${message}.`);
  throw new Refusal("BAD_REQUEST", faults.join(" "));
}
