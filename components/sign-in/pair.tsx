"use client";

import { useQuery } from "@tanstack/react-query";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { api, client, type Output } from "@/components/api/client";
import { SignedIn, useMe } from "@/components/api/me";
import { Doorway } from "@/components/shell/doorway";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Code } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { Field, Input, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Loading } from "@/components/ui/states";

type Request = Output<typeof client.pairings.describe>;

const TITLES: Record<Request["purpose"], string> = {
  enroll: "Enrol a machine",
  login: "Sign in to strazactl",
  confirmation: "Confirm a command",
};

function powerOf({ purpose, limited }: Request): string {
  if (purpose === "enroll") return "Agents on that machine will act with the roles of the user below.";
  if (purpose === "confirmation") return "For one minute, that command can decide and publish in your name.";
  return limited
    ? "That terminal will be able to read and draft in your name."
    : "That terminal will be able to do all that you can, including deciding and publishing.";
}

function Confirm({
  code,
  request,
  onDone,
}: {
  code: string;
  request: Request;
  onDone: () => void;
}): ReactNode {
  const me = useMe();
  const choosesUser = request.purpose === "enroll" && request.sponsored.length > 0;
  return (
    <Doorway title={TITLES[request.purpose]} description={powerOf(request)}>
      <p className="rounded-lg border bg-canvas py-3 text-center font-mono text-2xl font-semibold tracking-widest">
        {code}
      </p>
      <Form
        wide
        submitLabel="Confirm"
        secondary={
          <ButtonLink href="/console" size="lg">
            Cancel
          </ButtonLink>
        }
        onSubmit={(values) => client.pairings.confirm({ code, user: values.optional("user") }).then(onDone)}
      >
        <DescriptionList>
          <Detail label="It says">
            <Code>{request.label}</Code>
          </Detail>
          <Detail label="User">{!choosesUser && me.name}</Detail>
        </DescriptionList>
        {choosesUser && (
          <Field label="User">
            <Select name="user">
              {[me.name, ...request.sponsored].map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
        <Callout tone="warning">
          Confirm only if you typed the command yourself and your terminal shows this code. If an agent or a
          message sent you here, cancel.
        </Callout>
      </Form>
    </Doorway>
  );
}

function Steps(): ReactNode {
  const [code, setCode] = useQueryState("code");
  const [done, setDone] = useState(false);
  const request = useQuery(
    api.pairings.describe.queryOptions({ input: { code: code ?? "" }, enabled: Boolean(code) && !done }),
  );

  if (done) {
    return (
      <Doorway title="Confirmed" description="Go back to your terminal. You can close this page.">
        <ButtonLink href="/console" size="lg">
          Open Countersign
        </ButtonLink>
      </Doorway>
    );
  }
  if (code && request.data)
    return <Confirm code={code} request={request.data} onDone={() => setDone(true)} />;
  return (
    <Doorway title="Confirm a code" description="Type the code that your terminal shows.">
      {request.error && <Callout tone="danger">{request.error.message}</Callout>}
      {request.isLoading ? (
        <Loading rows={2} />
      ) : (
        <Form
          wide
          submitLabel="Continue"
          onSubmit={(values) => setCode(values.text("code").trim().toUpperCase())}
        >
          <Field label="Code">
            <Input
              name="code"
              placeholder="XXXX-XXXX"
              className="font-mono uppercase"
              autoComplete="off"
              required
            />
          </Field>
        </Form>
      )}
    </Doorway>
  );
}

export function Pair(): ReactNode {
  return (
    <SignedIn>
      <Steps />
    </SignedIn>
  );
}
