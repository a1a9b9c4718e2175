"use client";

import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Segmented } from "@/components/ui/filters";
import { Form } from "@/components/ui/form";
import { UserInput } from "@/components/users/user-forms";

const DAY_SECONDS = 86_400;

const KINDS = [
  {
    value: "enroll",
    label: "Enrol",
    days: 1,
    purpose: "Enrols one machine, once, where nobody can confirm a code in a browser.",
    usage: (token: string) => `straza enroll --server ${location.origin} --token ${token}`,
  },
  {
    value: "gateway",
    label: "Gateway",
    days: 90,
    purpose: "Lets any MCP client reach the gateway as this user.",
    usage: (token: string) =>
      JSON.stringify(
        { type: "http", url: `${location.origin}/mcp`, headers: { Authorization: `Bearer ${token}` } },
        null,
        2,
      ),
  },
  {
    value: "agent",
    label: "Agent",
    days: 90,
    purpose: "Lets a CI job check in without enrolling.",
    usage: (token: string) => `STRAZA_SERVER=${location.origin}\nSTRAZA_TOKEN=${token}`,
  },
  {
    value: "api",
    label: "API",
    days: 90,
    purpose: "Lets a script read and submit drafts. It never decides or publishes.",
    usage: (token: string) => `curl -H "Authorization: Bearer ${token}" ${location.origin}/api/v1/me`,
  },
] as const;

/** Lives only while the dialog is open, so that closing it forgets the token. */
function Steps({ user }: { user?: string }): ReactNode {
  const [kind, setKind] = useState<(typeof KINDS)[number]>(KINDS[0]);
  const create = useMutation(api.tokens.create.mutationOptions({ gcTime: 0 }));
  if (create.data) {
    return (
      <>
        <p>Copy it now. It is not shown again.</p>
        <CodeBlock code={create.data.secret} label="Token" />
        <p className="-mb-2 font-medium">How to use it</p>
        <CodeBlock code={kind.usage(create.data.secret)} label="Usage" />
      </>
    );
  }
  return (
    <Form
      submitLabel="Create token"
      onSubmit={(values) =>
        create.mutateAsync({
          kind: kind.value,
          user: values.text("user").trim(),
          label: values.optional("label"),
          seconds: Number(values.text("days")) * DAY_SECONDS,
        })
      }
    >
      <div className="grid gap-1.5">
        <Segmented
          label="Kind"
          options={KINDS}
          value={kind.value}
          onChange={(chosen) => setKind(KINDS.find(({ value }) => value === chosen) ?? kind)}
        />
        <p className="text-xs text-muted">{kind.purpose}</p>
      </div>
      <Field label="User">
        <UserInput name="user" defaultValue={user} required />
      </Field>
      <div className="grid grid-cols-[1fr_7rem] gap-4">
        <Field label="Label">
          <Input name="label" maxLength={200} placeholder="What it is for" />
        </Field>
        <Field label="Days valid">
          <Input
            key={kind.days}
            name="days"
            type="number"
            min={1}
            max={366}
            defaultValue={kind.days}
            required
          />
        </Field>
      </div>
    </Form>
  );
}

export function NewToken({ user }: { user?: string }): ReactNode {
  return (
    <Dialog title="New token" trigger={<Button icon={KeyRound}>New token</Button>}>
      <Steps user={user} />
    </Dialog>
  );
}
