"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Bell, BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { Button } from "@/components/ui/button";
import { turnOff, turnOn, useNotificationState } from "./browser";
import { PUSH_KEY } from "./use-push";

/** Offers to turn notifications on. Once they are, it shows only with `offerOff`. */
export function NotificationsButton({ offerOff = false }: { offerOff?: boolean }): ReactNode {
  const state = useNotificationState();
  const queries = useQueryClient();
  const on = state === "on";
  const toggle = useMutation({
    mutationFn: () => (on ? turnOff().finally(() => queries.resetQueries({ queryKey: PUSH_KEY })) : turnOn()),
    onError: (error) => toast.error(error.message),
  });
  if (on ? !offerOff : state !== "off") return null;
  return (
    <Button icon={on ? BellOff : Bell} busy={toggle.isPending} onClick={() => toggle.mutate()}>
      {on ? "Turn off notifications" : "Turn on notifications"}
    </Button>
  );
}
