import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { WatchedTopic } from "@/lib/api/operations/changes";
import { type api, client } from "./client";

const RECONNECT_MS = 2000;
const SHARED_AS = "countersign.changes";

type Group = keyof typeof api;
type OnChange = (topics: WatchedTopic[]) => void;

/** Which queries go stale when the server says that something changed. */
const STALE_AFTER: Record<WatchedTopic, Group[]> = {
  config: ["documents", "drafts", "roles", "apps", "budgets", "flows", "overview"],
  identity: ["auth", "users", "tokens", "roles", "machines", "sessions", "overview"],
  session: ["sessions", "machines"],
  audit: ["audit"],
  approval: ["approvals", "flows", "overview"],
  device: ["devices"],
  draft: ["drafts"],
  app: ["apps", "roles"],
  secret: ["secrets"],
  budget: ["budgets"],
  flow: ["flows"],
};

/** Refetches one group at a time: a burst of changes neither piles up requests nor starves a slow one. */
function refresher(queries: QueryClient): OnChange {
  const due = new Set<Group>();
  const running = new Set<Group>();

  async function refresh(group: Group): Promise<void> {
    due.add(group);
    if (running.has(group)) return;
    running.add(group);
    const filter = { queryKey: [[group]] };
    // A request that is already under way may have read the old state, so let it end first.
    await queries.refetchQueries({ ...filter, fetchStatus: "fetching" }, { cancelRefetch: false });
    while (due.delete(group)) await queries.invalidateQueries(filter, { cancelRefetch: false });
    running.delete(group);
  }

  return (topics) => {
    for (const group of new Set(topics.flatMap((topic) => STALE_AFTER[topic]))) void refresh(group);
  };
}

async function follow(signal: AbortSignal, onChange: OnChange): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const topics of await client.changes.watch(undefined, { signal })) onChange(topics);
    } catch {
      // Asking who is signed in shows whether the server or the sign-in is gone.
      if (!signal.aborted) onChange(["identity"]);
    }
    if (!signal.aborted) await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}

/**
 * Keeps every mounted query current. A browser allows six connections to a host, so one tab holds the
 * stream and tells the others.
 */
export function useLiveUpdates(): void {
  const queries = useQueryClient();
  useEffect(() => {
    const unmounted = new AbortController();
    const { signal } = unmounted;
    const refresh = refresher(queries);
    const otherTabs = new BroadcastChannel(SHARED_AS);
    otherTabs.onmessage = ({ data }) => refresh(data);
    const lead = (): Promise<void> =>
      follow(signal, (topics) => {
        refresh(topics);
        otherTabs.postMessage(topics);
      });
    // Locks exist only on HTTPS and localhost. The request rejects when the page leaves while waiting.
    if (isSecureContext) navigator.locks.request(SHARED_AS, { signal }, lead).catch(() => {});
    else void lead();
    return () => {
      unmounted.abort();
      otherTabs.close();
    };
  }, [queries]);
}
