import { customFetch } from "next-auth";
import type { Provider } from "next-auth/providers";
import { isLoopback } from "@/lib/base/http";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { SignInSettings } from "@/lib/settings/sections/sign-in";

const TIMEOUT_MS = 15_000;

/** What OAuth lets a provider say of a failure. */
interface ProviderError {
  error?: string;
  error_description?: string;
}

export const wordsOf = ({ error, error_description }: ProviderError): string =>
  [error, error_description].filter(Boolean).join(": ").slice(0, 500);

/**
 * next-auth sends the client's secret wherever discovery says, and does not check an ID token's signature.
 * Only TLS shows that an answer is the provider's.
 */
export const fetchFromProvider: typeof fetch = async (address, options) => {
  const url = new URL(String(address));
  const where = url.origin + url.pathname;
  if (url.protocol !== "https:" && !isLoopback(url))
    throw new Error(`The provider's discovery lists ${where}. Have it list https addresses.`);
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (response.ok) return response;
  const said: ProviderError | null = await response.json().catch(() => null);
  throw new Error(`${where} answered ${response.status} ${wordsOf(said ?? {})}`);
};

export function oidcProvider(oidc: SignInSettings["oidc"]): Provider {
  const { issuer, clientId, clientSecret, clientAuthentication, scope, maxAgeDays } = oidc;
  return {
    id: "oidc",
    name: "OpenID Connect",
    type: "oidc",
    issuer,
    clientId,
    clientSecret,
    client: { token_endpoint_auth_method: clientSecret ? clientAuthentication : "none" },
    // With max_age, the provider must say when the person last proved who they are.
    authorization: { params: { scope, max_age: Math.ceil(maxAgeDays * DAY_SECONDS) } },
    checks: ["pkce", "state", "nonce"],
    // Asks the userinfo endpoint too: some providers put groups only there, and others only in the ID token.
    idToken: false,
    [customFetch]: fetchFromProvider,
  };
}

/** next-auth wraps what went wrong in an error that only links to its manual. */
export function causeOf(error: Error): Error {
  const {
    err = error,
    attribute,
    expected,
    body,
  } = (error.cause ?? {}) as {
    err?: Error;
    attribute?: string;
    expected?: string;
    body?: { issuer?: string };
  };
  return attribute === "issuer"
    ? new Error(`signIn.oidc.issuer is ${expected}, and the provider calls itself ${body?.issuer}. Use that.`)
    : err;
}
