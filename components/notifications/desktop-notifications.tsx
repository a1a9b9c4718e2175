"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { api } from "@/components/api/client";
import { ASKS_FOR } from "@/lib/approvals/model";
import type { InboxItem } from "@/lib/approvals/shapes";
import { oneLine } from "@/lib/notify/notice";
import { serviceWorker, useNotificationState } from "./browser";
import { usePush } from "./use-push";

/** Shows what is new, and takes back what was waiting and no longer does. */
async function reflect(before: ReadonlySet<string>, waiting: readonly InboxItem[]): Promise<void> {
  const registration = await serviceWorker();
  for (const shown of await registration.getNotifications()) {
    if (before.has(shown.tag) && !waiting.some(({ ref }) => ref === shown.tag)) shown.close();
  }
  for (const { ref, user, kind, target } of waiting.filter(({ ref }) => !before.has(ref))) {
    // Other tabs and Web Push use the same tag, so the person sees one.
    await registration.showNotification(`${user} ${ASKS_FOR[kind]}`, {
      body: oneLine(target),
      tag: ref,
      icon: "/icon-192.png",
      data: `${location.origin}/self-service/approvals/${ref}`,
    });
  }
}

/** Draws nothing. While a page is open, it tells the person of each request that starts to wait for them. */
export function DesktopNotifications(): null {
  const enabled = useNotificationState() === "on";
  const { data } = useQuery(api.approvals.list.queryOptions({ input: { scope: "waiting" }, enabled }));
  const known = useRef<ReadonlySet<string>>(undefined);
  usePush();

  useEffect(() => {
    const before = known.current;
    known.current = enabled && data ? new Set(data.items.map(({ ref }) => ref)) : undefined;
    if (before && enabled && data) void reflect(before, data.items);
  }, [enabled, data]);
  return null;
}
