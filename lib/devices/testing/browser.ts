import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { encode } from "next-auth/jwt";
import type { ApiClient } from "@/lib/api/router";
import type { Core } from "@/lib/core/core";
import { sessionCookie } from "@/lib/identity/cookie";
import { startLogin } from "@/lib/identity/logins";
import { SIGN_IN_HEADER } from "@/lib/identity/sign-in-header";

/** The API as a page calls it, with the cookie and the secret of a sign-in that has just happened. */
export async function browserApi({ core, url }: { core: Core; url: string }, user: string, more = {}) {
  const token = await startLogin(core, { kind: "browser", user });
  const { name, secret } = sessionCookie(core);
  const cookie = `${name}=${await encode({ token: { sub: token.id }, secret, salt: name })}`;
  const headers = { cookie, [SIGN_IN_HEADER]: token.secret, ...more };
  return createORPCClient<ApiClient>(new RPCLink({ url: `${url}/api/rpc`, headers }));
}
