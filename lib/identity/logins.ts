import type { Core } from "@/lib/core/core";
import { type MintedToken, mintToken, type NewToken } from "./tokens";

export type Login = NewToken & { kind: "browser" | "login" | "confirmation" };

/** Gives a person who has just proved who they are the token that carries that proof. */
export function startLogin(core: Core, login: Login): Promise<MintedToken> {
  const actor = { user: login.user, source: login.kind === "browser" ? "console" : "strazactl" };
  return core.audit.transaction(async (tx, note) => {
    await tx.user.update({ where: { name: login.user }, data: { lastSignInAt: new Date() } });
    const token = await mintToken(tx, actor, login);
    note({ ...actor, kind: "sign-in.succeeded", details: { token: token.id, kind: login.kind } });
    return token;
  });
}

/** Leaves a stored login able to read and draft only, because an agent can now read it. */
export async function limitLogin(core: Core, tokenId: string): Promise<void> {
  await core.db.token.updateMany({ where: { id: tokenId, kind: "login" }, data: { limited: true } });
}
