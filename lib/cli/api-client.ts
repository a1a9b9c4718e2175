import { StringDecoder } from "node:string_decoder";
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

function reach(server: string, request: Request | string, init: RequestInit): Promise<Response> {
  return fetch(request, init).catch((error: Error) => {
    const cause = messageOf(error.cause ?? error) || "no connection";
    throw new Refusal(
      "SERVICE_UNAVAILABLE",
      `Cannot reach ${server} (${cause}). Check that the server is running.`,
    );
  });
}

/** A file of the REST API as it arrives. The typed client would hold all of it in memory. */
export async function* download(server: string, token: string, path: string): AsyncGenerator<string> {
  const headers = { authorization: `Bearer ${token}` };
  const response = await reach(server, `${server}/api/v1${path}`, { headers });
  if (!response.ok) {
    const { code = "SERVICE_UNAVAILABLE", message = `${server} answered with status ${response.status}.` } =
      await response.json().catch(() => ({}));
    throw new ORPCError(code, { message });
  }
  const decoder = new StringDecoder();
  try {
    for await (const bytes of response.body ?? []) yield decoder.write(bytes);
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
  const link = new RPCLink({
    url: `${server}/api/rpc`,
    headers: () => (bearer ? { authorization: `Bearer ${bearer}` } : {}),
    fetch: (request, init) => reach(server, request, init),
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
