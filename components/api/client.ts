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

export const client = clientWith(() => localStorage.getItem(SECRET_KEY));

/** Options for React Query, as in `useQuery(api.users.list.queryOptions())`. */
export const api = createTanstackQueryUtils(client);

/** What an operation returns, as in `Output<typeof client.users.get>`. */
export type Output<Operation extends (...input: never[]) => unknown> = Awaited<ReturnType<Operation>>;
