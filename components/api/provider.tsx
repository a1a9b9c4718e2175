"use client";

import { ORPCError } from "@orpc/client";
import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { hasCode } from "@/lib/base/errors";
import { api } from "./client";

function newQueryClient(): QueryClient {
  const queries: QueryClient = new QueryClient({
    defaultOptions: {
      // The server is often this very machine, so the browser's idea of being offline says nothing.
      queries: {
        networkMode: "always",
        retry: (failures, error) => failures < 2 && !(error instanceof ORPCError && error.status < 500),
      },
      mutations: { networkMode: "always" },
    },
    queryCache: new QueryCache({
      onError(error) {
        // The sign-in may have ended. If so, SignedIn finds out and leaves the page.
        if (!hasCode(error, "UNAUTHORIZED")) return;
        void queries.invalidateQueries({
          queryKey: api.auth.me.key(),
          predicate: ({ state }) => state.status === "success",
        });
      },
    }),
    mutationCache: new MutationCache({ onSettled: () => void queries.invalidateQueries() }),
  });
  return queries;
}

/** Every mutation refreshes what is on the page, so none has to say what it changed. */
export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const [queries] = useState(newQueryClient);
  return <QueryClientProvider client={queries}>{children}</QueryClientProvider>;
}
