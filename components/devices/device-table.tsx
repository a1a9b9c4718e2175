"use client";

import { AppWindow, Fingerprint } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { TextLink } from "@/components/ui/button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Pager, usePaging } from "@/components/ui/paging";
import { RelativeTime } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";
import { VisibleText } from "@/components/ui/visible-text";
import type { Device } from "@/lib/devices/shapes";
import { DeviceActions } from "./device-actions";

type Row = Device & { here?: boolean };

export const DEVICE_STATES: Record<Device["state"], { label: string; tone: Tone }> = {
  waiting: { label: "Waiting", tone: "warning" },
  active: { label: "Active", tone: "success" },
  revoked: { label: "Revoked", tone: "neutral" },
};
const ORDER = Object.keys(DEVICE_STATES);
const PAGE_SIZE = 50;

function Name({ kind, name, here, state }: Row): ReactNode {
  const Icon = kind === "passkey" ? Fingerprint : AppWindow;
  return (
    <span className="flex items-center gap-2">
      <Icon className="text-muted" />
      <span className="min-w-0 font-medium md:truncate">
        <VisibleText>{name}</VisibleText>
      </span>
      {here && kind === "browser" && state !== "revoked" && <Badge tone="accent">This browser</Badge>}
    </span>
  );
}

const COLUMNS: Column<Row>[] = [
  { header: "Device", cell: (device) => <Name {...device} />, grow: true },
  { header: "User", cell: ({ user }) => <TextLink href={`/console/users/${user}`}>{user}</TextLink> },
  { header: "Kind", cell: ({ kind }) => (kind === "passkey" ? "Passkey" : "Browser key"), phone: "hidden" },
  {
    header: "State",
    cell: ({ state, code }) => (
      <Badge tone={DEVICE_STATES[state].tone} dot>
        {DEVICE_STATES[state].label}
        {state === "waiting" && ` · ${code}`}
      </Badge>
    ),
    phone: "bare",
  },
  { header: "Added", cell: ({ createdAt }) => <RelativeTime at={createdAt} />, phone: "hidden" },
  {
    header: "Last used",
    cell: ({ lastUsedAt }) => (lastUsedAt ? <RelativeTime at={lastUsedAt} /> : "Never"),
  },
];

interface DeviceTableProps {
  devices: readonly Row[];
  /** All devices, when `devices` is a filtered part of them. */
  among?: readonly Row[];
  showUser?: boolean;
}

export function DeviceTable({ devices, among = devices, showUser }: DeviceTableProps): ReactNode {
  const paging = usePaging(devices.length);
  const start = Number(paging.cursor ?? 0);
  const end = start + PAGE_SIZE;
  return (
    <>
      <DataTable
        label="Devices"
        columns={COLUMNS.filter(({ header }) => showUser || header !== "User")}
        rows={devices.toSorted((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state)).slice(start, end)}
        rowKey={({ id }) => id}
        actions={(device) => <DeviceActions device={device} among={among} />}
      />
      <Pager paging={paging} next={end < devices.length ? String(end) : undefined} />
    </>
  );
}
