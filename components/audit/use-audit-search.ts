import { useInfiniteQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "@/components/api/client";
import type { Query } from "@/components/ui/states";
import type { AuditRow } from "@/lib/reports/audit-records";
import type { AuditFilter } from "@/lib/reports/audit-search";

const SCREENFUL = 50;

export interface AuditSearch {
  /** Has no data until something is found or the whole audit has been searched. */
  query: Query<AuditRow[]>;
  /** New records appear by themselves. */
  live: boolean;
  older: "none" | "available" | "searching";
  loadOlder(): void;
  /** Goes back to the newest records. */
  restart(): void;
}

/** Follows the newest records until `paused`, or until it holds older ones, which must not shift under the reader. */
export function useAuditSearch(filter: AuditFilter, paused = false): AuditSearch {
  const queries = useQueryClient();
  const options = api.audit.search.infiniteOptions({
    input: (cursor: string | undefined) => ({ ...filter, cursor, limit: SCREENFUL }),
    initialPageParam: undefined,
    getNextPageParam: (page) => page.nextCursor,
  });
  const search = useInfiniteQuery({
    ...options,
    gcTime: 0,
    staleTime: ({ state }) => (state.data && (paused || state.data.pages.length > 1) ? "static" : 0),
  });
  const { data, error, hasNextPage, isFetching, fetchNextPage } = search;
  const records = data?.pages.flatMap((page) => page.items);
  const pages = data?.pages.length ?? 0;

  // The server searches one stretch of the audit at a time, and may come back with little.
  const goesOn = hasNextPage && !error && (records?.length ?? 0) < SCREENFUL;
  useEffect(() => {
    if (goesOn && !isFetching && pages > 0) void fetchNextPage();
  }, [goesOn, isFetching, pages, fetchNextPage]);

  const restart = (): void => void queries.resetQueries({ queryKey: options.queryKey });
  return {
    query: { data: goesOn && records?.length === 0 ? undefined : records, error, refetch: restart },
    live: !paused && pages <= 1,
    older: goesOn || search.isFetchingNextPage ? "searching" : hasNextPage ? "available" : "none",
    loadOlder: () => void fetchNextPage(),
    restart,
  };
}
