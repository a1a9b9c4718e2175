import type { JsonObject } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import type { SignInSettings } from "@/lib/settings/sections/sign-in";
import { type SessionCookie, sessionCookie } from "./cookie";
import { type Proof, startLogin } from "./logins";
import { type Admission, admitFromProvider } from "./provider";
import { type Attempt, browserMark, checkPassword } from "./sign-in";
import type { MintedToken } from "./tokens";

/** All that next-auth needs of the server. It runs in Next's bundle, and gets this through the runtime. */
export interface BrowserSignIn {
  publicUrl: string;
  cookie: SessionCookie;
  checkPassword(attempt: Omit<Attempt, "source">): Promise<Proof>;
  markFor(passwordHash: string): string;
  oidc: SignInSettings["oidc"];
  admit(claims: JsonObject): Promise<Admission>;
  logFailure(error: Error): void;
  start(proof: Proof): Promise<MintedToken>;
}

export function browserSignIn(core: Core): BrowserSignIn {
  return {
    publicUrl: core.settings.server.publicUrl,
    cookie: sessionCookie(core),
    checkPassword: (attempt) => checkPassword(core, { ...attempt, source: "console" }),
    markFor: (passwordHash) => browserMark(core, passwordHash),
    oidc: core.settings.signIn.oidc,
    admit: (claims) => admitFromProvider(core, claims),
    logFailure: (err) => core.log.error({ err }, "A sign-in failed"),
    start: (proof) => startLogin(core, { ...proof, kind: "browser" }),
  };
}
