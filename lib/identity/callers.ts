import { getToken } from "next-auth/jwt";
import { Refusal } from "@/lib/base/errors";
import { bearerOf } from "@/lib/base/http";
import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { Row } from "@/lib/store/types";
import { type Account, activeAccount } from "./accounts";
import { sessionCookie } from "./cookie";
import { SIGN_IN_HEADER } from "./sign-in-header";
import { findToken } from "./tokens";

/** Whoever calls the admin API. */
export interface Caller {
  account: Account;
  actor: Actor;
  /** Its `kind` says how they came, and its `createdAt` when they last proved who they are. */
  token: Row.Token;
}

async function browserToken(core: Core, request: Request): Promise<Row.Token> {
  const secret = request.headers.get(SIGN_IN_HEADER);
  const cookie = sessionCookie(core);
  const jwt = await getToken({ req: request, cookieName: cookie.name, secret: cookie.secret });
  const token = secret && jwt && (await findToken(core.db, secret, ["browser"]));
  if (token && token.id === jwt.sub) return token;
  throw new Refusal(
    "UNAUTHORIZED",
    "You are not signed in. Sign in, or send an api token as the Bearer credential.",
  );
}

export async function identifyCaller(core: Core, request: Request): Promise<Caller> {
  const bearer = bearerOf(request);
  const token = await (bearer
    ? findToken(core.db, bearer, ["api", "login", "confirmation"])
    : browserToken(core, request));
  const source = { browser: "console", api: "api" }[token.kind] ?? "strazactl";
  const actor = { user: token.user, source, token: token.id };
  return { account: await activeAccount(core.db, token.user), actor, token };
}
