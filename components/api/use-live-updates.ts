import { useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { WatchedTopic } from "@/lib/api/operations/changes";
import { type api, client } from "./client";

const RECONNECT_MS = 2000;

/** Which queries go stale when the server says that something changed. */
const STALE_AFTER: Record<WatchedTopic, (keyof typeof api)[]> = {
  config: ["documents", "drafts", "roles", "apps", "budgets", "flows", "overview"],
  identity: ["auth", "users", "tokens", "roles", "machines", "sessions", "overview"],
  session: ["sessions", "machines"],
  audit: ["audit"],
  approval: ["approvals", "flows", "overview"],
  device: ["devices"],
  draft: ["drafts"],
  app: ["apps"],
  secret: ["secrets"],
  budget: ["budgets"],
  flow: ["flows"],
};

/** Keeps every mounted query current for as long as the page is open. */
export function useLiveUpdates(): void {
  const queries = useQueryClient();
  useEffect(() => {
    const unmounted = new AbortController();
    async function follow(): Promise<void> {
      for await (const topics of await client.changes.watch(undefined, { signal: unmounted.signal })) {
        for (const group of new Set(topics.flatMap((topic) => STALE_AFTER[topic]))) {
          void queries.invalidateQueries({ queryKey: [[group]] });
        }
      }
    }
    void (async () => {
      while (!unmounted.signal.aborted) {
        await follow().catch(() => {});
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    })();
    return () => unmounted.abort();
  }, [queries]);
}
