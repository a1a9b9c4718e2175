import { z } from "zod";
import { randomSecret, sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import { type Page, pageInput, toPage } from "@/lib/base/page";
import type { Note } from "@/lib/chain/log";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Row, Tx } from "@/lib/store/types";
import { activeAccount, userName } from "./accounts";

const HOUR = 3600;
const DAY = 24 * HOUR;

/** Each kind of token, and how many seconds it lasts unless its maker says otherwise. */
const LIFETIMES = {
  /** Enrols one machine. */
  enroll: DAY,
  /** The Bearer credential at `/mcp`. It is its own session. */
  gateway: 90 * DAY,
  /** Checks in without an enrolment, as a CI job does. */
  agent: 90 * DAY,
  /** Reads and submits drafts. */
  api: 90 * DAY,
  /** Creates the first admin. */
  setup: DAY,
  /** The secret of one browser sign-in, kept in origin storage. */
  browser: 12 * HOUR,
  /** What `strazactl login` stores. */
  login: 30 * DAY,
  /** Proof that the person is at the keyboard for one command. Never stored. */
  confirmation: 60,
} as const;

export type TokenKind = keyof typeof LIFETIMES;

/** The kinds that `tokens create` makes. */
export const ISSUED_KINDS = ["enroll", "gateway", "agent", "api"] as const;

/** The kinds that stand for a person having proved who they are. */
export const SIGN_IN_KINDS = ["browser", "login", "confirmation"] as const;

export const tokenLabel = z
  .string()
  .max(200)
  .regex(/^\P{Cc}*$/u, "use no control characters");

export const tokenSchema = z.object({
  id: z.string(),
  kind: z.string(),
  user: z.string(),
  label: z.string().nullable(),
  createdBy: z.string(),
  createdAt: z.date(),
  expiresAt: z.date(),
  revokedAt: z.date().nullable(),
});

export interface NewToken {
  kind: TokenKind;
  user: string;
  label?: string;
  seconds?: number;
  limited?: boolean;
  /** For a sign-in: when the person proved who they are, if that was not just now. */
  createdAt?: Date;
}

export interface MintedToken extends Row.Token {
  /** The token itself, which is shown this once. */
  secret: string;
}

export async function mintToken(tx: Tx, actor: Actor, { seconds, ...token }: NewToken): Promise<MintedToken> {
  const secret = `cs_${token.kind}_${randomSecret()}`;
  const expiresAt = new Date(Date.now() + 1000 * (seconds ?? LIFETIMES[token.kind]));
  const row = await tx.token.create({
    data: { ...token, id: newId(), digest: sha256(secret), createdBy: actor.user, expiresAt },
  });
  if (token.kind === "gateway") {
    await tx.session.create({ data: { id: row.id, user: token.user, token: row.id, attestation: "none" } });
  }
  return { ...row, secret };
}

export async function issueToken(tx: Tx, note: Note, actor: Actor, token: NewToken): Promise<MintedToken> {
  await holdActor(tx, actor);
  await activeAccount(tx, token.user);
  const minted = await mintToken(tx, actor, token);
  const { id, kind, label, expiresAt } = minted;
  note({ ...actor, kind: "token.created", target: token.user, details: { id, kind, label, expiresAt } });
  return minted;
}

export function createToken(core: Core, actor: Actor, token: NewToken): Promise<MintedToken> {
  return core.audit.transaction((tx, note) => issueToken(tx, note, actor, token));
}

/**
 * Comes first in whatever adds a way in. It locks the actor's row, so a reset of their password either
 * waits and then revokes what was added, or has come first and ended the sign-in that asks.
 */
export async function holdActor(tx: Tx, { user, token }: Pick<Actor, "user" | "token">): Promise<void> {
  await tx.user.updateMany({ where: { name: user }, data: { name: user } });
  if (token) refuseUnlessLive(await tx.token.findUniqueOrThrow({ where: { id: token } }));
}

export function refuseUnlessLive(token: Row.Token): void {
  const ending = token.revokedAt
    ? "was revoked or already used"
    : token.expiresAt <= new Date() && "has expired";
  if (!ending) return;
  const signedIn = token.kind === "browser" || token.kind === "login";
  throw new Refusal(
    "UNAUTHORIZED",
    signedIn
      ? "This sign-in has ended. Sign in again."
      : `This ${token.kind} token ${ending}. Ask for a new one.`,
  );
}

/** The live token with this secret, if it is one of the kinds that work here. */
export async function findToken(tx: Tx, secret: string, kinds: readonly TokenKind[]): Promise<Row.Token> {
  const token = await tx.token.findUnique({ where: { digest: sha256(secret) } });
  if (!token) {
    throw new Refusal(
      "UNAUTHORIZED",
      "This server does not know that token. Check that it was copied whole.",
    );
  }
  if (!kinds.some((kind) => kind === token.kind)) {
    const wanted = kinds.join(" or ");
    throw new Refusal(
      "UNAUTHORIZED",
      `A token of kind ${token.kind} does not work here. Use one of kind ${wanted}.`,
    );
  }
  refuseUnlessLive(token);
  return token;
}

/** Uses up a one-use token. Of several callers that race for it, one gets it. */
export async function spendToken(tx: Tx, secret: string, kind: TokenKind): Promise<Row.Token> {
  const token = await findToken(tx, secret, [kind]);
  const revokedAt = new Date();
  const { count } = await tx.token.updateMany({
    where: { id: token.id, revokedAt: null },
    data: { revokedAt },
  });
  if (count === 0) refuseUnlessLive({ ...token, revokedAt });
  return token;
}

export const tokenFilter = pageInput.extend({ user: userName.optional() });

/** The tokens that have not expired, newest first. Browser sign-ins are left out. */
export async function listTokens(core: Core, filter: z.output<typeof tokenFilter>): Promise<Page<Row.Token>> {
  const { user, cursor, limit } = filter;
  const tokens = await core.db.token.findMany({
    where: {
      user,
      kind: { in: [...ISSUED_KINDS, "login"] },
      expiresAt: { gt: new Date() },
      id: { lt: cursor },
    },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(tokens, limit, (token) => token.id);
}
