import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { AGENCY_MODES, type Subject, USER_TYPES } from "@/lib/policy/types";
import type { Row, Tx } from "@/lib/store/types";
import { CONSOLE_ROLES } from "./console-roles";

/** Names are compared in lower case, so `Alice` and `alice` are one user. */
export const userName = z
  .string()
  .toLowerCase()
  .regex(
    /^[a-z0-9][\w.@+-]{0,99}$/,
    "use up to 100 letters, digits and . _ @ + -, starting with a letter or digit",
  );

/** A person, an agent or a service, without its credentials. */
export const accountSchema = z.object({
  name: z.string(),
  type: z.enum(USER_TYPES),
  agencyMode: z.enum(AGENCY_MODES),
  sponsor: z.string().nullable(),
  swarmId: z.string().nullable(),
  email: z.string().nullable(),
  consoleRole: z.enum(CONSOLE_ROLES).nullable(),
  roles: z.array(z.string()),
  hasPassword: z.boolean(),
  /** The person has signed in through the identity provider, which knows them by this name since. */
  linked: z.boolean(),
  signInDueAt: z.date().nullable(),
  disabled: z.boolean(),
  createdAt: z.date(),
  lastSignInAt: z.date().nullable(),
});
export type Account = z.infer<typeof accountSchema>;

export function toAccount(row: Row.User & { roles: Row.UserRole[] }): Account {
  return accountSchema.parse({
    ...row,
    roles: row.roles.map(({ role }) => role).sort(),
    hasPassword: row.passwordHash !== null,
    linked: row.providerId !== null,
    disabled: row.disabledAt !== null,
  });
}

export async function findAccount(tx: Tx, name: string): Promise<Account | undefined> {
  const row = await tx.user.findUnique({ where: { name }, include: { roles: true } });
  return row ? toAccount(row) : undefined;
}

export async function getAccount(tx: Tx, name: string): Promise<Account> {
  const account = await findAccount(tx, name);
  if (account) return account;
  throw new Refusal(
    "NOT_FOUND",
    `There is no user named "${name}". See the names with: strazactl users list`,
  );
}

const isOverdue = ({ signInDueAt }: Account): boolean => signInDueAt !== null && signInDueAt <= new Date();

/** The account, if it may act now. An agent stops with its sponsor, as nobody answers for it then. */
export async function activeAccount(tx: Tx, name: string): Promise<Account> {
  const account = await getAccount(tx, name);
  if (account.disabled) {
    throw new Refusal("FORBIDDEN", `The user "${name}" is disabled. Ask an administrator to enable it.`);
  }
  const person =
    account.type !== "human" && account.sponsor ? await getAccount(tx, account.sponsor) : account;
  if (person.disabled) {
    throw new Refusal(
      "FORBIDDEN",
      `The sponsor of "${name}" is disabled. Ask an administrator to name another.`,
    );
  }
  if (isOverdue(person)) {
    throw new Refusal(
      "FORBIDDEN",
      `"${person.name}" has not signed in through the identity provider for too long. They must sign in to the console again.`,
    );
  }
  return account;
}

/** The names of the enabled agents and services that this person answers for. */
export async function sponsoredBy(tx: Tx, sponsor: string): Promise<string[]> {
  const where = { sponsor, type: { not: "human" }, disabledAt: null };
  return (await tx.user.findMany({ where, select: { name: true }, orderBy: { name: "asc" } })).map(
    ({ name }) => name,
  );
}

export function subjectOf(account: Account, session: Pick<Subject, "attestation" | "harness"> = {}): Subject {
  const { name: user, roles, type: userType, agencyMode, swarmId } = account;
  return { user, roles, userType, agencyMode, swarmId: swarmId ?? undefined, ...session };
}
