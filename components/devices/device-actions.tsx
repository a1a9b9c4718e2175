"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole, useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ConfirmDialog } from "@/components/ui/dialog";
import type { Device } from "@/lib/devices/shapes";
import { admit } from "./signing";

export function DeviceCode({ device }: { device: Device }): ReactNode {
  return (
    <output
      aria-label="Device code"
      className="block rounded-lg border bg-canvas py-3 text-center font-mono text-2xl font-semibold tracking-widest"
    >
      {device.code}
    </output>
  );
}

export function AdmitButton({ device }: { device: Device }): ReactNode {
  const me = useMe();
  const admitting = useMutation({ mutationFn: () => admit(device, me.name) });
  const whose = device.user === me.name ? "your" : `${device.user}'s`;
  return (
    <ConfirmDialog
      title={`Admit ${device.name}?`}
      description={`It will sign ${whose} decisions. Admit it only if ${whose} new device shows this code.`}
      trigger={
        <Button size="sm" variant="primary" aria-label={`Admit ${device.name}`}>
          Admit
        </Button>
      }
      variant="primary"
      confirmLabel="Admit device"
      onConfirm={() => admitting.mutateAsync()}
    >
      <DeviceCode device={device} />
    </ConfirmDialog>
  );
}

/** `among` is the list that the device is shown in, which tells whether it is its person's last. */
export function DeviceActions({ device, among }: { device: Device; among: readonly Device[] }): ReactNode {
  const { id, user, name, state } = device;
  const [me, isAdmin] = [useMe(), useHasRole("admin")];
  const revoke = useMutation(api.devices.revoke.mutationOptions());
  if (state === "revoked" || (user !== me.name && !isAdmin)) return null;

  const isLast =
    state === "active" && !among.some((it) => it.id !== id && it.user === user && it.state === state);
  return (
    <>
      {state === "waiting" && <AdmitButton device={device} />}
      <ConfirmDialog
        title={`Revoke ${name}?`}
        description="It signs nothing from now on. What it has signed stays in the audit."
        trigger={
          <Button size="sm" aria-label={`Revoke ${name}`}>
            Revoke
          </Button>
        }
        confirmLabel="Revoke device"
        onConfirm={() => revoke.mutateAsync({ id })}
      >
        {isLast && (
          <Callout tone="warning">This is the last active device. An admin must admit the next one.</Callout>
        )}
      </ConfirmDialog>
    </>
  );
}
