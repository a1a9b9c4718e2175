import { Refusal } from "@/lib/base/errors";
import { changeIdentity, SYSTEM } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Account } from "./accounts";
import { countAdmins } from "./admins";
import { newPassword } from "./passwords";
import { findToken, mintToken, spendToken } from "./tokens";
import { hashPasswordOf, insertUser } from "./users";

export interface FirstAdmin {
  name: string;
  password: string;
  email?: string;
}

/** Does nothing if there is an admin, as when another replica was first. */
async function createFirstAdmin(
  core: Core,
  { password, ...user }: FirstAdmin,
  token?: string,
): Promise<Account | undefined> {
  const passwordHash = await hashPasswordOf(core, user.name, password);
  return changeIdentity(core, async (tx, note) => {
    if ((await countAdmins(tx)) > 0) return undefined;
    if (token) await spendToken(tx, token, "setup");
    const admin = { ...user, type: "human", consoleRole: "admin" } as const;
    return insertUser(tx, note, SYSTEM, { ...admin, roles: [] }, { passwordHash });
  });
}

/** On a server with no admin: creates `admin` if given its password, and otherwise returns a one-use link. */
export async function prepareSetup(core: Core, adminPassword?: string): Promise<string | undefined> {
  if ((await countAdmins(core.db)) > 0) return undefined;
  if (!adminPassword) {
    const { secret } = await mintToken(core.db, SYSTEM, { kind: "setup", user: SYSTEM.user });
    // A fragment never reaches a proxy's log.
    return `${core.settings.server.publicUrl}/setup#${secret}`;
  }
  const fault = newPassword.safeParse(adminPassword).error?.issues[0];
  if (fault) throw new Refusal("BAD_REQUEST", `STRAZA_ADMIN_PASSWORD will not do: ${fault.message}.`);
  await createFirstAdmin(core, { name: core.settings.signIn.breakGlassUser, password: adminPassword });
  return undefined;
}

export async function completeSetup(core: Core, token: string, admin: FirstAdmin): Promise<Account> {
  await findToken(core.db, token, ["setup"]);
  const account = await createFirstAdmin(core, admin, token);
  if (account) return account;
  throw new Refusal("CONFLICT", "This server has an admin already. Sign in instead.");
}
