import { z } from "zod";
import type { Note } from "@/lib/audit/log";
import { Refusal } from "@/lib/base/errors";
import { type Actor, changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { documentName } from "@/lib/documents/kinds/envelope";
import { AGENCY_MODES, USER_TYPES } from "@/lib/policy/types";
import type { Tx } from "@/lib/store/types";
import { type Account, findAccount, getAccount, toAccount, userName } from "./accounts";
import { CONSOLE_ROLES } from "./console-roles";
import { hashPassword, newPassword } from "./passwords";

const profile = z.object({
  agencyMode: z.enum(AGENCY_MODES).optional(),
  sponsor: userName.nullish(),
  swarmId: documentName.nullish(),
  email: z.email().nullish(),
  consoleRole: z.enum(CONSOLE_ROLES).nullish(),
  password: newPassword.optional(),
});

export const newUser = profile.extend({
  name: userName,
  type: z.enum(USER_TYPES).default("human"),
  roles: z.array(documentName).default([]),
});
export type NewUser = z.output<typeof newUser>;

export const userChange = profile.extend({
  name: userName,
  disabled: z.boolean().optional(),
  grant: z.array(documentName).default([]),
  revoke: z.array(documentName).default([]),
});
export type UserChange = z.output<typeof userChange>;

const refuse = (message: string): Refusal => new Refusal("BAD_REQUEST", message);

/** Runs inside the change's transaction, so a refusal undoes the change. */
async function refuseUnlessSound(
  tx: Tx,
  { name, type, sponsor, consoleRole, hasPassword }: Account,
): Promise<void> {
  if (type !== "human" && hasPassword)
    throw refuse("Only people have passwords. Give this user a token instead.");
  if (type === "agent" && consoleRole) throw refuse("An agent cannot hold a console role. Leave it out.");
  if (type === "agent" && !sponsor)
    throw refuse("An agent needs a sponsor: name the person who answers for it.");
  if (sponsor && (sponsor === name || (await getAccount(tx, sponsor)).type !== "human")) {
    throw refuse(`"${sponsor}" cannot be the sponsor. Name another user who is a person.`);
  }
}

async function grantRoles(tx: Tx, user: string, roles: readonly string[]): Promise<void> {
  for (const role of roles) {
    await tx.userRole.upsert({ where: { user_role: { user, role } }, create: { user, role }, update: {} });
  }
}

export function countAdmins(tx: Tx): Promise<number> {
  return tx.user.count({ where: { consoleRole: "admin", type: "human", disabledAt: null } });
}

export async function insertUser(
  tx: Tx,
  note: Note,
  actor: Actor,
  { roles, passwordHash, ...fields }: Omit<NewUser, "password"> & { passwordHash?: string },
): Promise<Account> {
  if (await findAccount(tx, fields.name)) {
    throw new Refusal("CONFLICT", `A user named "${fields.name}" exists already. Choose another name.`);
  }
  const agencyMode = fields.agencyMode ?? (fields.type === "human" ? "interactive" : "supervised");
  await tx.user.create({ data: { ...fields, agencyMode, passwordHash } });
  await grantRoles(tx, fields.name, roles);
  const account = await getAccount(tx, fields.name);
  await refuseUnlessSound(tx, account);
  note({ ...actor, kind: "user.created", target: account.name, details: { ...fields, roles } });
  return account;
}

export async function createUser(core: Core, actor: Actor, { password, ...user }: NewUser): Promise<Account> {
  const passwordHash = password && (await hashPassword(password));
  return changeIdentity(core, (tx, note) => insertUser(tx, note, actor, { ...user, passwordHash }));
}

export async function changeUser(
  core: Core,
  actor: Actor,
  { password, ...change }: UserChange,
): Promise<Account> {
  const passwordHash = password && (await hashPassword(password));
  const { name, disabled, grant, revoke, ...fields } = change;
  return changeIdentity(core, async (tx, note) => {
    const before = await getAccount(tx, name);
    const disabledAt = disabled === undefined ? undefined : disabled ? new Date() : null;
    await tx.user.update({ where: { name }, data: { ...fields, passwordHash, disabledAt } });
    await tx.userRole.deleteMany({ where: { user: name, role: { in: revoke } } });
    await grantRoles(tx, name, grant);
    if (password || disabled) {
      const signIns = { user: name, kind: { in: ["browser", "login", "confirmation"] }, revokedAt: null };
      await tx.token.updateMany({ where: signIns, data: { revokedAt: new Date() } });
      await tx.signInFailure.deleteMany({ where: { name } });
    }

    const account = await getAccount(tx, name);
    await refuseUnlessSound(tx, account);
    if (before.consoleRole === "admin" && (await countAdmins(tx)) === 0) {
      throw new Refusal("CONFLICT", `"${name}" is the last admin. Make another person an admin first.`);
    }
    note({
      ...actor,
      kind: "user.changed",
      target: name,
      details: { ...change, passwordChanged: Boolean(password) },
    });
    return account;
  });
}

export async function listUsers(core: Core): Promise<Account[]> {
  return (await core.db.user.findMany({ include: { roles: true }, orderBy: { name: "asc" } })).map(toAccount);
}
