"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { Card } from "@/components/ui/card";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { type NotificationState, useNotificationState } from "./browser";
import { NotificationsButton } from "./notifications-button";
import { usePush } from "./use-push";

const STATES: Record<NotificationState, string> = {
  unsupported: "Not available here. They need HTTPS, and on an iPhone this page added to the home screen.",
  blocked: "Blocked. Allow notifications for this site in the browser's settings.",
  off: "Off",
  on: "On while a Countersign page is open.",
};

export function NotificationsCard(): ReactNode {
  const { email } = useMe();
  const state = useNotificationState();
  const push = usePush();
  const server = useQuery(api.notifications.mine.queryOptions()).data;
  return (
    <Card
      title="Notifications"
      description="When a request waits for you. They name the tool, never its arguments."
      actions={<NotificationsButton offerOff />}
    >
      <DescriptionList>
        <Detail label="This browser">
          {state === "on" && push.isSuccess ? "On, also while Countersign is closed." : STATES[state]}
          {state === "on" && push.error && (
            <span className="block text-xs text-muted">Web Push is not available: {push.error.message}</span>
          )}
        </Detail>
        <Detail label="Email">
          {server &&
            (server.email ? (email ?? "Your account has no address.") : "Not set up on this server.")}
        </Detail>
      </DescriptionList>
    </Card>
  );
}
