import { createORPCClient, ORPCError } from "@orpc/client";
import type { ApiClient } from "@/lib/api/router";
import { Refusal } from "@/lib/base/errors";
import { readText } from "@/lib/base/http";
import { reach, rpcLink } from "./rpc-link";

/** A server's address as people type it, as an origin. */
export function serverOrigin(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new Refusal("BAD_REQUEST", `"${text}" is not a server's address. Write it as http://localhost:8420.`);
}

/** A file of the REST API as it arrives. The typed client would hold all of it in memory. */
export async function* download(server: string, token: string, path: string): AsyncGenerator<string> {
  const headers = { authorization: `Bearer ${token}` };
  const response = await reach(new URL(`${server}/api/v1${path}`), { headers });
  if (response.statusCode !== 200) {
    const {
      code = "SERVICE_UNAVAILABLE",
      message = `${server} answered with status ${response.statusCode}.`,
    } = await readText(response)
      .then(JSON.parse)
      .catch(() => ({}));
    throw new ORPCError(code, { message });
  }
  try {
    yield* response.setEncoding("utf8");
  } catch {
    throw new Refusal(
      "SERVICE_UNAVAILABLE",
      "The server stopped before it had finished. Run the command again.",
    );
  }
}

/** `confirm` gets a stronger token when the server says that this one is not enough. It lasts for this process. */
export function apiClient(server: string, token?: string, confirm?: () => Promise<string>): ApiClient {
  let bearer = token;
  const link = rpcLink({
    url: `${server}/api/rpc`,
    headers: () => (bearer ? { authorization: `Bearer ${bearer}` } : {}),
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
