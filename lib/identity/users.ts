import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import type { Note } from "@/lib/chain/log";
import { type Actor, changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { documentName } from "@/lib/documents/kinds/envelope";
import { AGENCY_MODES, USER_TYPES } from "@/lib/policy/types";
import type { Row, Tx } from "@/lib/store/types";
import { type Account, findAccount, getAccount, userName } from "./accounts";
import { countAdmins, wayInOfAdmins } from "./admins";
import { CONSOLE_ROLES } from "./console-roles";
import { forgetGuesses } from "./guesses";
import { hashPassword, mayUsePassword, newPassword } from "./passwords";
import { endSignIns, revokeAddedBy } from "./revoke";
import { nextSignInDue } from "./sign-in-dues";
import { holdActor } from "./tokens";

const profile = z.object({
  agencyMode: z.enum(AGENCY_MODES).optional(),
  sponsor: userName.nullish(),
  swarmId: documentName.nullish(),
  email: z.email().nullish(),
  consoleRole: z.enum(CONSOLE_ROLES).nullish(),
});

export const newUser = profile.extend({
  name: userName,
  password: newPassword.optional(),
  type: z.enum(USER_TYPES).default("human"),
  roles: z.array(documentName).default([]),
});
export type NewUser = z.output<typeof newUser>;

export const userChange = profile.extend({
  name: userName,
  password: newPassword.nullish().describe("A new password, or null to take it away."),
  keepAccess: z
    .boolean()
    .optional()
    .describe(
      "Keeps the machines, devices and tokens that the person added, when their password is replaced or they are unlinked.",
    ),
  unlink: z.boolean().optional().describe("Lets the next provider account with this name take this user."),
  disabled: z.boolean().optional(),
  grant: z.array(documentName).default([]),
  revoke: z.array(documentName).default([]),
});
export type UserChange = z.output<typeof userChange>;

const refuse = (message: string): Refusal => new Refusal("BAD_REQUEST", message);

/** Runs inside the change's transaction, so a refusal undoes the change. */
async function refuseUnlessSound(
  tx: Tx,
  { name, type, sponsor, consoleRole, hasPassword, linked }: Account,
): Promise<void> {
  if (type !== "human" && hasPassword)
    throw refuse("Only people have passwords. Give this user a token instead.");
  if (linked && hasPassword) {
    throw refuse(
      `"${name}" signs in through the identity provider. Unlink the user before you set a password.`,
    );
  }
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

export function hashPasswordOf({ settings }: Core, name: string, password: string): Promise<string> {
  if (mayUsePassword(settings.signIn, name)) return hashPassword(password);
  const only = settings.signIn.breakGlassUser;
  throw refuse(
    `Only the break-glass account, "${only}", has a password here. Others use the identity provider.`,
  );
}

type Credentials = Partial<Pick<Row.User, "passwordHash" | "providerId" | "signInDueAt">>;

export async function insertUser(
  tx: Tx,
  note: Note,
  actor: Actor,
  { roles, ...fields }: Omit<NewUser, "password">,
  credentials: Credentials,
): Promise<Account> {
  if (await findAccount(tx, fields.name)) {
    throw new Refusal("CONFLICT", `A user named "${fields.name}" exists already. Choose another name.`);
  }
  const agencyMode = fields.agencyMode ?? (fields.type === "human" ? "interactive" : "supervised");
  await tx.user.create({ data: { ...fields, ...credentials, agencyMode } });
  await grantRoles(tx, fields.name, roles);
  const account = await getAccount(tx, fields.name);
  await refuseUnlessSound(tx, account);
  note({ ...actor, kind: "user.created", target: account.name, details: { ...fields, roles } });
  return account;
}

export async function createUser(core: Core, actor: Actor, { password, ...user }: NewUser): Promise<Account> {
  const credentials = password
    ? { passwordHash: await hashPasswordOf(core, user.name, password) }
    : { signInDueAt: user.type === "human" ? nextSignInDue(core) : null };
  return changeIdentity(core, async (tx, note) => {
    await holdActor(tx, actor);
    return insertUser(tx, note, actor, user, credentials);
  });
}

export async function updateUser(
  tx: Tx,
  note: Note,
  actor: Actor,
  change: Omit<UserChange, "password">,
  credentials: Credentials,
): Promise<Account> {
  const { name, disabled, unlink, keepAccess, grant, revoke, ...fields } = change;
  const before = await getAccount(tx, name);
  const disabledAt = disabled === undefined ? undefined : disabled ? new Date() : null;
  const providerId = unlink ? null : undefined;
  await tx.user.update({ where: { name }, data: { ...fields, disabledAt, providerId, ...credentials } });
  await tx.userRole.deleteMany({ where: { user: name, role: { in: revoke } } });
  await grantRoles(tx, name, grant);

  const passwordChanged = credentials.passwordHash !== undefined;
  if (passwordChanged || disabled || unlink) {
    await endSignIns(tx, name);
    await forgetGuesses(tx, name);
  }
  // Whoever had the old password, or the old account at the provider, may have added a way back in.
  const changedHands = (passwordChanged && before.hasPassword) || (unlink && before.linked);
  if (changedHands && !keepAccess) await revokeAddedBy(tx, note, actor, name);
  const account = await getAccount(tx, name);
  await refuseUnlessSound(tx, account);
  note({ ...actor, kind: "user.changed", target: name, details: { ...change, passwordChanged } });
  return account;
}

export async function changeUser(
  core: Core,
  actor: Actor,
  { password, ...change }: UserChange,
): Promise<Account> {
  const { name } = change;
  const passwordHash = password && (await hashPasswordOf(core, name, password));
  return changeIdentity(core, async (tx, note) => {
    await holdActor(tx, actor);
    const before = await getAccount(tx, name);
    const wayIn = await wayInOfAdmins(core, tx);
    const signInDueAt = passwordHash
      ? null
      : passwordHash === null && before.hasPassword
        ? nextSignInDue(core)
        : undefined;
    const account = await updateUser(tx, note, actor, change, { passwordHash, signInDueAt });
    if (before.consoleRole === "admin" && (await countAdmins(tx, wayIn)) === 0) {
      throw new Refusal(
        "CONFLICT",
        `"${name}" is the last admin who can sign in. Make another person an admin first.`,
      );
    }
    return account;
  });
}
