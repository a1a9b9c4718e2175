"use client";

import { Smartphone } from "lucide-react";
import { QRCodeSVG } from "qrcode.react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Code } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";
import { AdmitButton } from "./device-actions";
import type { MyDevices } from "./signing";
import { useMyDevices } from "./use-my-devices";

function Invitation({ mine: { publicUrl, devices }, path }: { mine: MyDevices; path: string }): ReactNode {
  const link = publicUrl + path;
  return (
    <>
      {!publicUrl.startsWith("https:") && (
        <Callout tone="warning" title="A phone needs an HTTPS address">
          Serve Countersign over HTTPS under a name that the phone can reach, and set{" "}
          <Code>server.publicUrl</Code> to it.
        </Callout>
      )}
      <div className="grid justify-items-center gap-2 text-center">
        <QRCodeSVG
          value={link}
          title={`QR code for ${link}`}
          size={192}
          marginSize={4}
          className="rounded-lg border"
        />
        <Code>{link}</Code>
      </div>
      <ol className="grid list-decimal gap-1 pl-5 marker:text-muted">
        <li>Scan the code and sign in.</li>
        <li>Add the page to the home screen, and turn notifications on.</li>
        <li>Add a passkey under Devices. If it needs admitting, it appears here.</li>
      </ol>
      {devices
        .filter(({ state }) => state === "waiting")
        .map((device) => (
          <Callout key={device.id} tone="accent" action={<AdmitButton device={device} />}>
            {device.name} waits to be admitted.
          </Callout>
        ))}
    </>
  );
}

function Content({ path }: { path: string }): ReactNode {
  return <QueryState query={useMyDevices()}>{(mine) => <Invitation mine={mine} path={path} />}</QueryState>;
}

/** The QR code holds only an address, so showing it to someone gives nothing away. */
export function PhoneLink({ path = "/self-service/" }: { path?: string }): ReactNode {
  return (
    <Dialog
      title="Decide on your phone"
      trigger={
        <Button icon={Smartphone} className="max-sm:hidden">
          Use your phone
        </Button>
      }
    >
      <Content path={path} />
    </Dialog>
  );
}
