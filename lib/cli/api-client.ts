import { createORPCClient, ORPCError } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import type { ApiClient } from "@/lib/api/router";
import { messageOf, Refusal } from "@/lib/base/errors";

/** A server's address as people type it, as an origin. */
export function serverOrigin(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new Refusal("BAD_REQUEST", `"${text}" is not a server's address. Write it as http://localhost:8420.`);
}

/** `confirm` gets a stronger token when the server says that this one is not enough. It lasts for this process. */
export function apiClient(server: string, token?: string, confirm?: () => Promise<string>): ApiClient {
  let bearer = token;
  const link = new RPCLink({
    url: `${server}/api/rpc`,
    headers: () => (bearer ? { authorization: `Bearer ${bearer}` } : {}),
    fetch: (request, init) =>
      fetch(request, init).catch((error: Error) => {
        const cause = messageOf(error.cause ?? error) || "no connection";
        throw new Refusal(
          "SERVICE_UNAVAILABLE",
          `Cannot reach ${server} (${cause}). Check that the server is running.`,
        );
      }),
    interceptors: [
      async ({ next }) => {
        try {
          return await next();
        } catch (error) {
          if (!confirm || !(error instanceof ORPCError) || error.code !== "CONFIRMATION_REQUIRED")
            throw error;
          bearer = await confirm();
          return next();
        }
      },
    ],
  });
  return createORPCClient(link);
}
