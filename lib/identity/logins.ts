import { Refusal } from "@/lib/base/errors";
import type { Note } from "@/lib/chain/log";
import type { Core } from "@/lib/core/core";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Tx } from "@/lib/store/types";
import { alignSignInDues } from "./sign-in-dues";
import { type MintedToken, mintToken, type NewToken, SIGN_IN_KINDS } from "./tokens";

const SWEEP_MS = 3_600_000;

/** That a person is who they say. */
export interface Proof extends Pick<NewToken, "user" | "createdAt"> {
  /** The hash that their password matched, if they gave one. */
  passwordHash?: string;
  /** How the identity provider knows them, if it vouched for them. */
  providerId?: string;
}

export type Login = NewToken & Proof & { kind: (typeof SIGN_IN_KINDS)[number] };

/** Gives a person who has just proved who they are the token that carries that proof. */
export async function logIn(
  tx: Tx,
  note: Note,
  { passwordHash, providerId, ...login }: Login,
): Promise<MintedToken> {
  const actor = { user: login.user, source: login.kind === "browser" ? "console" : "strazactl" };
  // A proof takes time, and a change made meanwhile could not revoke a token that did not exist yet.
  const where = { name: login.user, passwordHash, providerId, disabledAt: null };
  const { count } = await tx.user.updateMany({ where, data: { lastSignInAt: new Date() } });
  if (count === 0) throw new Refusal("UNAUTHORIZED", "The account has just changed. Sign in again.");
  const token = await mintToken(tx, actor, login);
  note({
    ...actor,
    kind: "sign-in.succeeded",
    details: { token: token.id, kind: login.kind, provedAt: token.createdAt },
  });
  return token;
}

export function startLogin(core: Core, login: Login): Promise<MintedToken> {
  return core.audit.transaction((tx, note) => logIn(tx, note, login));
}

/** Leaves a stored login able to read and draft only, because an agent can now read it. */
export async function limitLogin(core: Core, tokenId: string): Promise<void> {
  await core.db.token.updateMany({ where: { id: tokenId, kind: "login" }, data: { limited: true } });
}

/** Forgets sign-ins that have expired, and wrong guesses that are a day old. The audit keeps both. */
export function startSignInSweep(core: Core): void {
  void core.jobs.run("sign-in dues", () => alignSignInDues(core));
  core.jobs.every("sign-in sweep", SWEEP_MS, async () => {
    const dayAgo = new Date(Date.now() - DAY_SECONDS * 1000);
    await core.db.token.deleteMany({
      where: { kind: { in: [...SIGN_IN_KINDS] }, expiresAt: { lt: dayAgo } },
    });
    await core.db.signInFailure.deleteMany({ where: { lastAt: { lt: dayAgo } } });
  });
}
