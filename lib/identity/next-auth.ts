import { NextRequest } from "next/server";
import NextAuth, { CredentialsSignin, type NextAuthConfig } from "next-auth";
import type { Provider } from "next-auth/providers";
import Credentials from "next-auth/providers/credentials";
import { isRefusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { BrowserSignIn } from "./browser-sign-in";
import type { Proof } from "./logins";

/** next-auth hands `code` to the script that posted the password, so it carries the refusal's words. */
class SignInRefused extends CredentialsSignin {
  constructor(override code: string) {
    super();
  }
}

function oidcProvider({
  issuer,
  clientId,
  clientSecret,
  scope,
  maxAgeDays,
}: BrowserSignIn["oidc"]): Provider {
  return {
    id: "oidc",
    name: "OpenID Connect",
    type: "oidc",
    issuer,
    clientId,
    clientSecret,
    client: clientSecret ? undefined : { token_endpoint_auth_method: "none" },
    // With max_age, the provider must say when the person last proved who they are.
    authorization: { params: { scope, max_age: Math.ceil(maxAgeDays * DAY_SECONDS) } },
    checks: ["pkce", "state", "nonce"],
    // Asks the userinfo endpoint too: some providers put groups only there, and others only in the ID token.
    idToken: false,
  };
}

/** The claims of an ID token that next-auth has already validated. */
function claimsOf(idToken = ""): JsonObject {
  return JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString());
}

/** A provider can wave a browser through on a session of its own, which proves nothing about now. */
function provedAt({ oidc }: BrowserSignIn, idToken: string): Date {
  const seconds = claimsOf(idToken).auth_time;
  if (typeof seconds === "number") return new Date(Math.min(seconds * 1000, Date.now()));
  return oidc.requireAuthTime ? new Date(0) : new Date();
}

/** Serves one request. */
function configFor(signIn: BrowserSignIn, onSignedIn: (secret: string) => void): NextAuthConfig {
  const { name, secure, secret } = signIn.cookie;
  let byPassword: Proof | undefined;
  const password = Credentials({
    credentials: { name: {}, password: {} },
    async authorize(given) {
      try {
        byPassword = await signIn.checkPassword(String(given.name), String(given.password));
        return { name: byPassword.user };
      } catch (error) {
        throw isRefusal(error) ? new SignInRefused(error.message) : error;
      }
    },
  });
  return {
    secret,
    // The server has checked Host before any request gets here.
    trustHost: true,
    providers: signIn.oidc.issuer ? [password, oidcProvider(signIn.oidc)] : [password],
    pages: { signIn: "/sign-in", error: "/sign-in" },
    cookies: { sessionToken: { name, options: { httpOnly: true, sameSite: "lax", path: "/", secure } } },
    logger: { error: (error) => error instanceof CredentialsSignin || signIn.logFailure(error) },
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.type !== "oidc") return true;
        const admission = await signIn.admit({ ...profile, ...claimsOf(account.id_token) });
        if ("failure" in admission) return `/sign-in?error=${admission.failure}`;
        // next-auth hands this same object to `jwt`.
        user.name = admission.name;
        return true;
      },
      async jwt({ token, user, account }) {
        if (!user?.name) return token;
        const createdAt = account?.id_token ? provedAt(signIn, account.id_token) : undefined;
        const login = await signIn.start(byPassword ?? { user: user.name, createdAt });
        onSignedIn(login.secret);
        return { sub: login.id };
      },
    },
  };
}

/** Next builds a request's URL from where it listens. Redirects must go to where the browser is. */
function asTheBrowserSentIt(request: NextRequest, publicUrl: string): NextRequest {
  const host = request.headers.get("host");
  const origin = publicUrl.startsWith("https:") || !host ? publicUrl : `http://${host}`;
  return new NextRequest(`${origin}${request.nextUrl.pathname}${request.nextUrl.search}`, request);
}

/** Sends a finished sign-in through the page that stores its secret, which travels in the fragment. */
function viaSecretPage(response: Response, secret: string): Response {
  const headers = new Headers(response.headers);
  const { origin, pathname, search } = new URL(headers.get("location") ?? "");
  const url = `${origin}/sign-in/complete?${new URLSearchParams({ next: pathname + search })}#${secret}`;
  headers.set("location", url);
  // A script that posted a password gets the address as JSON, and a browser that navigated gets a redirect.
  return response.ok
    ? Response.json({ url }, { headers })
    : new Response(null, { status: response.status, headers });
}

export async function handleNextAuth(signIn: BrowserSignIn, request: NextRequest): Promise<Response> {
  let secret: string | undefined;
  const { handlers } = NextAuth(
    configFor(signIn, (given) => {
      secret = given;
    }),
  );
  const response = await handlers.POST(asTheBrowserSentIt(request, signIn.publicUrl));
  return secret ? viaSecretPage(response, secret) : response;
}
