import { Refusal } from "@/lib/base/errors";
import { changeIdentity, SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Account } from "./accounts";
import type { Caller } from "./callers";
import { hashPassword } from "./passwords";
import { checkPassword } from "./sign-in";
import { refuseUnlessLive } from "./tokens";
import { changeUser, updateUser, userChange } from "./users";

/** Ends every sign-in of the caller's but this one. */
export async function changeOwnPassword(
  core: Core,
  { actor, token }: Caller,
  { current, password }: { current: string; password: string },
): Promise<void> {
  await checkPassword(core, actor.user, current, actor.source);
  const passwordHash = await hashPassword(password);
  await changeIdentity(core, async (tx, note) => {
    refuseUnlessLive(await tx.token.findUniqueOrThrow({ where: { id: token.id } }));
    await updateUser(tx, note, actor, { name: actor.user, grant: [], revoke: [] }, { passwordHash });
    await tx.token.update({ where: { id: token.id }, data: { revokedAt: null } });
  });
}

/**
 * The way back in, for whoever can run commands on the server: a new password, and the account enabled
 * and free of the identity provider. With `admin`, the person also becomes an admin.
 */
export async function resetPassword(
  core: Core,
  name: string,
  password: string,
  admin = false,
): Promise<Account> {
  const consoleRole = admin ? "admin" : undefined;
  const { data, error } = userChange.safeParse({
    name,
    password,
    consoleRole,
    disabled: false,
    unlink: true,
  });
  if (data) return changeUser(core, SYSTEM, data);
  const faults = error.issues.map(({ path, message }) => `The ${path.join(".")} will not do: ${message}.`);
  throw new Refusal("BAD_REQUEST", faults.join(" "));
}
