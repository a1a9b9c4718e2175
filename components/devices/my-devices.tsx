"use client";

import { Fingerprint, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { NotificationsCard } from "@/components/notifications/notifications-card";
import { Button } from "@/components/ui/button";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { Device } from "@/lib/devices/shapes";
import { DeviceTable } from "./device-table";
import { PhoneLink } from "./phone-link";
import { SetUpDialog } from "./set-up-dialog";
import { useMyDevices } from "./use-my-devices";

export function MyDeviceList(): ReactNode {
  const mine = useMyDevices();
  const [adding, setAdding] = useState(false);

  function finish(device: Device | undefined): void {
    setAdding(false);
    if (device) toast.success(`${device.name} can sign your decisions.`);
  }

  return (
    <Page
      title="Devices"
      description="The keys that sign your decisions on your own agents' calls."
      actions={
        <>
          <PhoneLink path="/self-service/devices" />
          <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
            Add a device
          </Button>
        </>
      }
    >
      <QueryState query={mine}>
        {({ devices }) =>
          devices.length > 0 ? (
            <DeviceTable devices={devices} />
          ) : (
            <EmptyState icon={Fingerprint} title="No devices yet">
              Add this browser or a passkey now, or when you first confirm a call.
            </EmptyState>
          )
        }
      </QueryState>
      <NotificationsCard />
      {adding && <SetUpDialog purpose="add" onDone={finish} />}
    </Page>
  );
}
