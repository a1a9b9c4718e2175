import { NextRequest } from "next/server";
import NextAuth, { CredentialsSignin, type NextAuthConfig } from "next-auth";
import Credentials from "next-auth/providers/credentials";
import { isRefusal } from "@/lib/base/errors";
import { readBody, refusalResponse } from "@/lib/base/http";
import type { JsonObject } from "@/lib/base/json";
import { MiB } from "@/lib/base/limits";
import type { BrowserSignIn } from "./browser-sign-in";
import { claimsOf, mergedClaims, providerIdOf } from "./claims";
import type { Proof } from "./logins";
import { causeOf, oidcProvider, wordsOf } from "./oidc";

/** next-auth hands `code` to the script that posted the password, so it carries the refusal's words. */
class SignInRefused extends CredentialsSignin {
  constructor(override code: string) {
    super();
  }
}

/** A provider can wave a browser through on a session of its own, which proves nothing about now. */
function provedAt({ oidc }: BrowserSignIn, { auth_time: seconds }: JsonObject): Date {
  if (typeof seconds === "number") return new Date(Math.min(seconds * 1000, Date.now()));
  return oidc.requireAuthTime ? new Date(0) : new Date();
}

/** What a browser keeps in origin storage. */
interface SignedIn {
  secret: string;
  mark?: string;
}

/** Serves one request. */
function configFor(signIn: BrowserSignIn, onSignedIn: (signedIn: SignedIn) => void): NextAuthConfig {
  const { name, secure, secret } = signIn.cookie;
  let proof: Proof | undefined;
  const password = Credentials({
    credentials: { name: {}, password: {}, mark: {} },
    async authorize(given) {
      try {
        const text = (field: unknown): string => (typeof field === "string" ? field : "");
        proof = await signIn.checkPassword({
          name: text(given.name),
          password: text(given.password),
          mark: text(given.mark),
        });
        return { name: proof.user };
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
    logger: {
      error: (error) => error instanceof CredentialsSignin || signIn.logFailure(causeOf(error)),
      // The error that follows has lost what the provider said.
      debug(event, said) {
        if (event === "OAuthCallbackError")
          signIn.logFailure(new Error(`The provider answered ${wordsOf(said ?? {})}`));
      },
    },
    callbacks: {
      async signIn({ account, profile = {} }) {
        if (account?.type !== "oidc") return true;
        const idToken = claimsOf(account.id_token);
        const admission = await signIn.admit(mergedClaims(profile, idToken));
        if ("failure" in admission) return `/sign-in?error=${admission.failure}`;
        proof = {
          user: admission.name,
          providerId: providerIdOf(idToken),
          createdAt: provedAt(signIn, idToken),
        };
        return true;
      },
      async jwt({ token }) {
        if (!proof) return token;
        const login = await signIn.start(proof);
        onSignedIn({ secret: login.secret, mark: proof.passwordHash && signIn.markFor(proof.passwordHash) });
        return { sub: login.id };
      },
    },
  };
}

/** Next builds a request's URL from where it listens. Redirects must go to where the browser is. */
async function asTheBrowserSentIt(request: NextRequest, publicUrl: string): Promise<NextRequest> {
  const host = request.headers.get("host");
  const origin = publicUrl.startsWith("https:") || !host ? publicUrl : `http://${host}`;
  const { method, headers, nextUrl } = request;
  // Anyone may post here, and next-auth would read a body of any length.
  const body = method === "POST" ? await readBody(request, MiB) : undefined;
  return new NextRequest(`${origin}${nextUrl.pathname}${nextUrl.search}`, { method, headers, body });
}

/** Sends a finished sign-in through the page that stores its secret. No proxy sees a fragment, or logs it. */
function viaSecretPage(response: Response, { secret, mark }: SignedIn): Response {
  const headers = new Headers(response.headers);
  const { origin, pathname, search } = new URL(headers.get("location") ?? "");
  const query = new URLSearchParams({ next: pathname + search });
  const fragment = new URLSearchParams({ secret, ...(mark && { mark }) });
  const url = `${origin}/sign-in/complete?${query}#${fragment}`;
  headers.set("location", url);
  // A script that posted a password gets the address as JSON, and a browser that navigated gets a redirect.
  return response.ok
    ? Response.json({ url }, { headers })
    : new Response(null, { status: response.status, headers });
}

export async function handleNextAuth(signIn: BrowserSignIn, request: NextRequest): Promise<Response> {
  // next-auth obeys these over its configuration. Left by another project, they would send sign-ins to its address.
  for (const name of ["AUTH_URL", "NEXTAUTH_URL", "AUTH_REDIRECT_PROXY_URL"]) delete process.env[name];
  let signedIn: SignedIn | undefined;
  const { handlers } = NextAuth(
    configFor(signIn, (given) => {
      signedIn = given;
    }),
  );
  try {
    const response = await handlers.POST(await asTheBrowserSentIt(request, signIn.publicUrl));
    return signedIn ? viaSecretPage(response, signedIn) : response;
  } catch (error) {
    if (isRefusal(error)) return refusalResponse(error);
    throw error;
  }
}
