import type { Core } from "@/lib/core/core";
import { type SessionCookie, sessionCookie } from "./cookie";
import { startLogin } from "./logins";
import { checkPassword } from "./sign-in";
import type { MintedToken } from "./tokens";

/** All that next-auth needs of the server. It runs in Next's bundle, and gets this through the runtime. */
export interface BrowserSignIn {
  publicUrl: string;
  cookie: SessionCookie;
  /** Resolves to the user's name. */
  checkPassword(name: string, password: string): Promise<string>;
  start(user: string): Promise<MintedToken>;
}

export function browserSignIn(core: Core): BrowserSignIn {
  return {
    publicUrl: core.settings.server.publicUrl,
    cookie: sessionCookie(core),
    checkPassword: async (name, password) => (await checkPassword(core, name, password, "console")).name,
    start: (user) => startLogin(core, { kind: "browser", user }),
  };
}
