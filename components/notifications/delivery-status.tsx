"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatCount, plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { ChannelStatus } from "@/lib/notify/status";

const LABELS = { email: "Email", push: "Web Push", slack: "Slack", webhook: "Webhook" };

function State({ configured, lastError }: ChannelStatus): ReactNode {
  if (lastError) return <Badge tone="danger">Failing</Badge>;
  return configured ? <Badge tone="success">Set up</Badge> : <Badge>Not set up</Badge>;
}

const COLUMNS: Column<ChannelStatus>[] = [
  { header: "Channel", cell: ({ channel }) => <span className="font-medium">{LABELS[channel]}</span> },
  { header: "State", cell: (status) => <State {...status} />, phone: "bare" },
  { header: "Waiting", cell: ({ waiting }) => formatCount(waiting), align: "right" },
  {
    header: "Last error",
    cell: ({ lastError }) => lastError && <span title={lastError}>{lastError}</span>,
    grow: true,
  },
];

export function DeliveryStatus(): ReactNode {
  const channels = useQuery(api.notifications.channels.queryOptions({ refetchInterval: 3000 }));
  const test = useMutation(
    api.notifications.test.mutationOptions({
      onSuccess: ({ queued }) =>
        queued > 0
          ? toast.success(`Queued ${plural(queued, "test message")}.`)
          : toast.error("No channel reaches you. Set one up, or turn notifications on under Devices."),
      onError: (error) => toast.error(error.message),
    }),
  );
  return (
    <Card
      flush
      title="Notifications"
      description="A message that fails is tried again for a day."
      actions={
        <Button icon={Send} busy={test.isPending} onClick={() => test.mutate(undefined)}>
          Send a test
        </Button>
      }
    >
      <QueryState query={channels}>
        {(rows) => (
          <DataTable label="Channels" columns={COLUMNS} rows={rows} rowKey={({ channel }) => channel} />
        )}
      </QueryState>
    </Card>
  );
}
