"use client";

import { useMutation } from "@tanstack/react-query";
import { Fingerprint } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";
import type { Device } from "@/lib/devices/shapes";
import { AddForm } from "./add-form";
import { DeviceCode } from "./device-actions";
import { admit, type MyDevices, obstacleTo, signersOf } from "./signing";
import { useMyDevices } from "./use-my-devices";

const WORDING = {
  add: {
    title: "Add a device",
    description: "It signs your decisions on your own agents' calls.",
  },
  decision: {
    title: "Sign this decision",
    description: "A decision on your own call is signed by a device. Setting one up takes a moment, once.",
  },
  passkey: { title: "Sign with a passkey", description: "The rule for this call asks for a passkey." },
};

interface SetUpProps {
  purpose: keyof typeof WORDING;
  /** Gets the device to sign with, or nothing if the person backed out. */
  onDone(device: Device | undefined): void;
}

function Admission({ device, mine, onDone }: { device: Device; mine: MyDevices } & SetUpProps): ReactNode {
  const me = useMe();
  const admitting = useMutation({ mutationFn: () => admit(device, me.name), onSuccess: onDone });
  const others = mine.devices.filter(({ state }) => state === "active").map(({ name }) => name);
  if (device.state === "active") {
    return (
      <>
        <Callout tone="success">{device.name} was admitted.</Callout>
        <Button variant="primary" size="lg" onClick={() => onDone(device)}>
          Continue
        </Button>
      </>
    );
  }
  return (
    <>
      <p>
        <strong className="font-semibold">{device.name} waits to be admitted.</strong>{" "}
        {others.length > 0
          ? `Open Devices on ${others.join(" or ")}, or ask an admin.`
          : "You have no other active device, so ask an admin."}{" "}
        The same code must show there.
      </p>
      <DeviceCode device={device} />
      {admitting.error && <Callout tone="danger">{admitting.error.message}</Callout>}
      {(mine.mayVouch || signersOf(mine).length > 0) && (
        <Button variant="primary" size="lg" busy={admitting.isPending} onClick={() => admitting.mutate()}>
          Admit it from here
        </Button>
      )}
    </>
  );
}

function Steps({ mine, ...props }: { mine: MyDevices } & SetUpProps): ReactNode {
  const { purpose, onDone } = props;
  const serves = ({ kind }: Device): boolean => purpose !== "passkey" || kind === "passkey";
  const [addedId, setAddedId] = useState<string>();
  // One that was added here earlier is taken up again, unless the person came to add another.
  const waiting = mine.devices.find((device) => device.here && device.state === "waiting" && serves(device));
  if (!addedId && waiting && purpose !== "add") setAddedId(waiting.id);

  const added = mine.devices.find(({ id, state }) => id === addedId && state !== "revoked");
  if (added) return <Admission {...props} device={added} mine={mine} />;

  const [passkey] = purpose === "add" || obstacleTo("passkey", mine.publicUrl) ? [] : signersOf(mine, true);
  return (
    <>
      {passkey && (
        <>
          <Button size="lg" icon={Fingerprint} onClick={() => onDone(passkey)}>
            Use a passkey that you have
          </Button>
          <p className="text-center text-xs text-muted">or set up another device</p>
        </>
      )}
      <AddForm
        mine={mine}
        passkeyOnly={purpose === "passkey"}
        submitLabel={purpose === "add" ? "Add device" : "Set up and sign"}
        onAdded={(device) => (device.state === "active" ? onDone(device) : setAddedId(device.id))}
      />
    </>
  );
}

export function SetUpDialog(props: SetUpProps): ReactNode {
  const mine = useMyDevices();
  return (
    <Dialog {...WORDING[props.purpose]} open onOpenChange={() => props.onDone(undefined)}>
      <QueryState query={mine}>{(data) => <Steps {...props} mine={data} />}</QueryState>
    </Dialog>
  );
}
