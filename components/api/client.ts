import { createORPCClient } from "@orpc/client";
import { RPCLink } from "@orpc/client/fetch";
import { createTanstackQueryUtils } from "@orpc/tanstack-query";
import type { ApiClient } from "@/lib/api/router";
import { SIGN_IN_HEADER } from "@/lib/identity/sign-in-header";

/** The key in `localStorage` of this sign-in's secret. */
export const SECRET_KEY = "countersign.sign-in";

export const client: ApiClient = createORPCClient(
  new RPCLink({
    url: () => `${location.origin}/api/rpc`,
    headers: () => ({ [SIGN_IN_HEADER]: localStorage.getItem(SECRET_KEY) ?? "" }),
  }),
);

/** Options for React Query, as in `useQuery(api.users.list.queryOptions())`. */
export const api = createTanstackQueryUtils(client);
