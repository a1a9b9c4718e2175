import { z } from "zod";
import { isObject, type JsonObject } from "@/lib/base/json";
import type { Note } from "@/lib/chain/log";
import { changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { SignInSettings } from "@/lib/settings/sections/sign-in";
import type { Tx } from "@/lib/store/types";
import { type Account, findAccount, toAccount, userName } from "./accounts";
import { hasAnotherAdmin } from "./admins";
import { providerIdOf } from "./claims";
import type { ConsoleRole } from "./console-roles";
import type { ProviderFailure } from "./provider-failures";
import { nextSignInDue } from "./sign-in-dues";
import { insertUser, updateUser } from "./users";

type Oidc = SignInSettings["oidc"];

export type Admission = { name: string } | { failure: ProviderFailure };

/** What the provider's word settles. Roles that no group maps to stay as an admin set them. */
interface Entitlements {
  grant: string[];
  revoke: string[];
  /** Undefined when no group maps to any console role. */
  consoleRole?: ConsoleRole | null;
  email?: string;
}

function entitlementsOf(oidc: Oidc, claims: JsonObject): Entitlements {
  const held: unknown[] = [claims[oidc.groupsClaim]].flat();
  const inAny = (groups: readonly string[]): boolean => groups.some((group) => held.includes(group));
  const roles = Object.entries(oidc.roles);
  const ladder = [
    { role: "admin", groups: oidc.adminGroups },
    { role: "editor", groups: oidc.editorGroups },
    { role: "viewer", groups: oidc.viewerGroups },
  ] as const;
  const mapsConsoleRoles = ladder.some(({ groups }) => groups.length > 0);
  return {
    grant: roles.filter(([, groups]) => inAny(groups)).map(([role]) => role),
    revoke: roles.filter(([, groups]) => !inAny(groups)).map(([role]) => role),
    consoleRole: mapsConsoleRoles ? (ladder.find(({ groups }) => inAny(groups))?.role ?? null) : undefined,
    email: claims.email_verified === true ? z.email().safeParse(claims.email).data : undefined,
  };
}

/** Entra says where to look the groups up once there are over 200. Read as none, they would take every role away. */
function withholdsGroups(oidc: Oidc, claims: JsonObject): boolean {
  const { groupsClaim, roles, adminGroups, editorGroups, viewerGroups } = oidc;
  const mapped = [...Object.values(roles), adminGroups, editorGroups, viewerGroups].flat();
  const elsewhere = isObject(claims._claim_names) && groupsClaim in claims._claim_names;
  return mapped.length > 0 && elsewhere && claims[groupsClaim] === undefined;
}

function isCurrent(account: Account, { grant, revoke, ...fields }: Entitlements): boolean {
  const { consoleRole = account.consoleRole, email = account.email } = fields;
  return (
    consoleRole === account.consoleRole &&
    email === account.email &&
    grant.every((role) => account.roles.includes(role)) &&
    !revoke.some((role) => account.roles.includes(role))
  );
}

/** The name for someone who comes for the first time. An admin may have made that user ahead of them. */
async function nameNewcomer(tx: Tx, settings: SignInSettings, claims: JsonObject): Promise<Admission> {
  const { nameClaim } = settings.oidc;
  const name = userName.safeParse(claims[nameClaim]).data;
  if (!name) return { failure: "unnamed" };
  if (nameClaim === "email" && claims.email_verified !== true) return { failure: "unverified" };
  const user = await tx.user.findUnique({ where: { name } });
  const hasOwner = user && (user.type !== "human" || user.passwordHash || user.providerId);
  return hasOwner || name === settings.breakGlassUser ? { failure: "taken" } : { name };
}

/** Most sign-ins change nothing, and so need not make every replica forget the identities that it knows. */
async function readmit(core: Core, claims: JsonObject): Promise<Admission | undefined> {
  const { oidc } = core.settings.signIn;
  if (withholdsGroups(oidc, claims)) return undefined;
  const where = { providerId: providerIdOf(claims), disabledAt: null };
  const user = await core.db.user.findUnique({ where, include: { roles: true } });
  if (!user || !isCurrent(toAccount(user), entitlementsOf(oidc, claims))) return undefined;
  const { count } = await core.db.user.updateMany({ where, data: { signInDueAt: nextSignInDue(core) } });
  return count > 0 ? { name: user.name } : undefined;
}

async function admit(core: Core, tx: Tx, note: Note, claims: JsonObject): Promise<Admission> {
  const { signIn } = core.settings;
  if (withholdsGroups(signIn.oidc, claims)) return { failure: "groups" };
  const providerId = providerIdOf(claims);
  const known = await tx.user.findUnique({ where: { providerId }, select: { name: true } });
  const admission: Admission = known ?? (await nameNewcomer(tx, signIn, claims));
  if ("failure" in admission) return admission;

  const { name } = admission;
  const actor = { user: name, source: "identity provider" };
  const entitlements = entitlementsOf(signIn.oidc, claims);
  const credentials = { providerId, signInDueAt: nextSignInDue(core) };
  const account = await findAccount(tx, name);
  if (account?.disabled) return { failure: "disabled" };
  if (!account) {
    const { grant: roles, consoleRole, email } = entitlements;
    await insertUser(tx, note, actor, { name, type: "human", roles, consoleRole, email }, credentials);
  } else {
    const { consoleRole: offered = account.consoleRole } = entitlements;
    if (account.consoleRole === "admin" && offered !== "admin" && !(await hasAnotherAdmin(core, tx, name))) {
      note({ ...actor, kind: "user.kept-admin", target: name, details: { offered } });
      entitlements.consoleRole = "admin";
    }
    await updateUser(tx, note, actor, { name, ...entitlements }, credentials);
  }
  return admission;
}

/** Finds or creates the person whom the identity provider vouches for, with the roles that their groups give. */
export async function admitFromProvider(core: Core, claims: JsonObject): Promise<Admission> {
  const unchanged = await readmit(core, claims);
  if (unchanged) return unchanged;
  return changeIdentity(core, async (tx, note) => {
    const admission = await admit(core, tx, note, claims);
    if ("failure" in admission) {
      note({
        kind: "sign-in.failed",
        source: "identity provider",
        details: { ...admission, subject: claims.sub },
      });
    }
    return admission;
  });
}
