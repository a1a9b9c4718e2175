import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { createTanstackQueryUtils } from "@orpc/tanstack-query";
import type { ApiClient } from "@/lib/api/router";
import { SIGN_IN_HEADER } from "@/lib/identity/sign-in-header";

/** The key in `localStorage` of this sign-in's secret. */
export const SECRET_KEY = "countersign.sign-in";

export function clientWith(secret: () => string | null): ApiClient {
  return createORPCClient(
    new RPCLink({
      url: () => `${location.origin}/api/rpc`,
      headers: () => ({ [SIGN_IN_HEADER]: secret() ?? "" }),
      fetch: (request, init) =>
        fetch(request, init).catch((cause) => {
          if (request.signal.aborted) throw cause;
          throw new Error("The server cannot be reached. Check that it runs, then try again.", { cause });
        }),
    }),
  );
}

const storedSecret = (): string | null => localStorage.getItem(SECRET_KEY);

export const client = clientWith(storedSecret);

/** For an operation that answers with a file. */
export async function fetchRest(path: string): Promise<Response> {
  const response = await fetch(`/api/v1${path}`, { headers: { [SIGN_IN_HEADER]: storedSecret() ?? "" } });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** Options for React Query, as in `useQuery(api.users.list.queryOptions())`. */
export const api = createTanstackQueryUtils(client);

/** What an operation returns, as in `Output<typeof client.users.get>`. */
export type Output<Operation extends (...input: never[]) => unknown> = Awaited<ReturnType<Operation>>;
