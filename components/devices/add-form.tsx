"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useMe } from "@/components/api/me";
import { signInUrl, signInWithPassword } from "@/components/api/sign-in";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field, Input } from "@/components/ui/field";
import { Form, type FormValues } from "@/components/ui/form";
import type { Device } from "@/lib/devices/shapes";
import { addPasskey, addThisBrowser, type MyDevices, obstacleTo } from "./signing";

type Kind = Device["kind"];

const KINDS: Record<Kind, { label: string; hint: string }> = {
  browser: { label: "This browser", hint: "A key that never leaves it. One click to decide." },
  passkey: { label: "A passkey", hint: "Asks for your fingerprint, face or PIN. Best on a phone." },
};

/** Leaves time to fill in the form. */
const LEAST_FRESH_SECONDS = 45;

// In each list an earlier entry's user agent also holds a later one's word.
const BROWSERS = { Edg: "Edge", Firefox: "Firefox", Chrome: "Chrome", Safari: "Safari" };
const SYSTEMS = {
  iPhone: "iPhone",
  iPad: "iPad",
  Android: "Android",
  Mac: "Mac",
  Win: "Windows",
  Linux: "Linux",
};

function suggestedName(kind: Kind): string {
  const named = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([word]) => navigator.userAgent.includes(word))?.[1];
  const what = kind === "passkey" ? "Passkey" : (named(BROWSERS) ?? "Browser");
  return [what, named(SYSTEMS)].filter(Boolean).join(" on ");
}

interface AddFormProps {
  mine: MyDevices;
  passkeyOnly: boolean;
  submitLabel: string;
  onAdded(device: Device): void;
}

export function AddForm({ mine, passkeyOnly, submitLabel, onAdded }: AddFormProps): ReactNode {
  const me = useMe();
  const hasKey = mine.devices.some(
    ({ here, kind, state }) => here && kind === "browser" && state !== "revoked",
  );
  const [kinds] = useState<Kind[]>(passkeyOnly || hasKey ? ["passkey"] : ["browser", "passkey"]);
  const onPhone = matchMedia("(pointer: coarse)").matches && !obstacleTo("passkey", mine.publicUrl);
  const [kind, setKind] = useState<Kind>(onPhone || kinds.length === 1 ? "passkey" : "browser");
  const obstacle = obstacleTo(kind, mine.publicUrl);
  const stale = mine.freshSeconds < LEAST_FRESH_SECONDS;

  const adding = useMutation({
    async mutationFn(values: FormValues) {
      if (stale) await signInWithPassword(me.name, values.text("password"));
      const name = values.optional("name") ?? suggestedName(kind);
      return kind === "browser" ? addThisBrowser(name) : addPasskey(name, me.name);
    },
    onSuccess: onAdded,
  });

  const choice = kinds.length > 1 && (
    <fieldset className="grid gap-2">
      <legend className="sr-only">Kind of device</legend>
      {kinds.map((each) => (
        <label
          key={each}
          className="flex cursor-pointer gap-2.5 rounded-lg border px-3 py-2.5 has-checked:border-accent-solid"
        >
          <input
            type="radio"
            name="kind"
            className="mt-0.5 size-4 shrink-0 accent-accent-solid"
            checked={each === kind}
            onChange={() => setKind(each)}
          />
          <span>
            <span className="font-medium">{KINDS[each].label}</span>
            <span className="block text-xs text-muted">{KINDS[each].hint}</span>
          </span>
        </label>
      ))}
    </fieldset>
  );

  if (obstacle) {
    return (
      <>
        {choice}
        <Callout tone="warning">{obstacle}</Callout>
      </>
    );
  }
  if (stale && !me.hasPassword) {
    return (
      <Button variant="primary" size="lg" onClick={() => location.assign(signInUrl({ fresh: true }))}>
        Sign in again to add a device
      </Button>
    );
  }
  return (
    <Form wide submitLabel={submitLabel} onSubmit={(values) => adding.mutateAsync(values)}>
      {choice || <p>You will create a passkey with your fingerprint, face or PIN.</p>}
      {stale && (
        <Field label="Your password" hint="Adding a device needs a fresh sign-in.">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
      )}
      <Field label="Device name">
        <Input name="name" maxLength={60} placeholder={suggestedName(kind)} autoComplete="off" />
      </Field>
    </Form>
  );
}
