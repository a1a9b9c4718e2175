import type { Core } from "@/lib/core/core";
import type { Prisma, Tx } from "@/lib/store/types";
import { withUsablePassword } from "./sign-in-dues";

export function countAdmins(tx: Tx, among?: Prisma.UserWhereInput): Promise<number> {
  return tx.user.count({ where: { ...among, consoleRole: "admin", type: "human", disabledAt: null } });
}

/** Whether a person has a way in. An admin who exists only as a name is no safeguard against a lock-out. */
const canSignIn = ({ settings: { signIn } }: Core): Prisma.UserWhereInput => ({
  OR: [withUsablePassword(signIn), ...(signIn.oidc.issuer ? [{ providerId: { not: null } }] : [])],
});

/** The admins of whom one must remain: those who can sign in, or all of them if none can. */
export async function wayInOfAdmins(core: Core, tx: Tx): Promise<Prisma.UserWhereInput | undefined> {
  return (await countAdmins(tx, canSignIn(core))) > 0 ? canSignIn(core) : undefined;
}

export async function hasAnotherAdmin(core: Core, tx: Tx, name: string): Promise<boolean> {
  return (await countAdmins(tx, { ...canSignIn(core), name: { not: name } })) > 0;
}
