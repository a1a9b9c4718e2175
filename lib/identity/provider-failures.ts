/**
 * Why a sign-in through the identity provider failed. Only the key travels in the sign-in page's address,
 * so that a link cannot put words of its own on that page.
 */
const PROVIDER_FAILURES = {
  unnamed:
    "The identity provider gave no usable name for you: a name has only letters, digits and . _ @ + -. Ask an admin to check signIn.oidc.nameClaim.",
  groups:
    "The identity provider left your groups out, as it does when there are many. Ask an admin to have it send only the groups that this server uses.",
  unverified: "The identity provider has not verified your email address. Verify it there, then try again.",
  taken: "Your name belongs to another account here. Ask an admin to free it.",
  disabled: "Your account is disabled. Ask an admin to enable it.",
  incomplete: "The sign-in did not finish in this browser. Allow cookies for this site, then try again.",
};

export type ProviderFailure = keyof typeof PROVIDER_FAILURES;

export function providerFailure(key: string): string {
  return (
    new Map(Object.entries(PROVIDER_FAILURES)).get(key) ??
    "The identity provider did not sign you in. Try again; if it fails again, the server's log says why."
  );
}
