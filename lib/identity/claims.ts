import type { JsonObject } from "@/lib/base/json";

/** The claims of an ID token that next-auth has already validated. */
export function claimsOf(idToken = ""): JsonObject {
  return JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString());
}

/** The ID token's claims win. That an address is verified holds only for the address that it was said of. */
export function mergedClaims(userinfo: JsonObject, idToken: JsonObject): JsonObject {
  const claims = { ...userinfo, ...idToken };
  const verdict = [idToken, userinfo].find(
    ({ email, email_verified }) => email === claims.email && email_verified !== undefined,
  );
  return { ...claims, email_verified: verdict?.email_verified };
}

/** A name can change hands at the provider. The subject cannot. */
export const providerIdOf = ({ iss, sub }: JsonObject): string => `${iss} ${sub}`;
