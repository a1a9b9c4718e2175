import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

/** A real OpenID Connect provider. Its own form takes any password for a name in `groups`. */
export async function startIdentityProvider(groups: Record<string, string[]>) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: "countersign", client_secret: "the client's secret" };

  return {
    issuer,
    clientSecret: client.client_secret,
    /** Starts answering, once the address of the server that relies on it is known. */
    serve(publicUrl: string, registration = {}) {
      const provider = new Provider(issuer, {
        clients: [{ ...client, ...registration, redirect_uris: [`${publicUrl}/api/auth/callback/oidc`] }],
        claims: { email: ["email", "email_verified"], profile: ["groups"] },
        findAccount: (_, sub) => ({
          accountId: sub,
          claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: groups[sub] }),
        }),
      });
      const answer = provider.callback();
      server.on("request", (request, response) => {
        // Its form would otherwise fetch a font from the internet.
        response.setHeader("content-security-policy", "default-src 'self' 'unsafe-inline'");
        answer(request, response);
      });
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
