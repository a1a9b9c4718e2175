"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { destinationOf, signInWithPassword, signInWithProvider } from "@/components/api/sign-in";
import { Doorway } from "@/components/shell/doorway";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { QueryState } from "@/components/ui/states";
import { providerFailure } from "@/lib/identity/provider-failures";

function PasswordForm({ primary }: { primary: boolean }): ReactNode {
  const next = useSearchParams().get("next");
  return (
    <Form
      wide
      submitLabel="Sign in"
      variant={primary ? "primary" : "secondary"}
      onSubmit={async (values) => {
        await signInWithPassword(values.text("name"), values.text("password"));
        location.replace(destinationOf(next));
      }}
    >
      <Field label="Username">
        <Input name="name" autoComplete="username" autoCapitalize="none" autoFocus={primary} required />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
    </Form>
  );
}

function Methods({ provider, passwords, hasAdmin }: Output<typeof client.auth.methods>): ReactNode {
  const search = useSearchParams();
  const leave = useMutation({
    mutationFn: () => signInWithProvider(destinationOf(search.get("next")), search.has("fresh")),
  });
  if (!hasAdmin && !provider) {
    return (
      <Callout tone="accent" title="This server has no admin yet">
        Open the one-use link that it printed when it started.
      </Callout>
    );
  }
  if (!provider) return <PasswordForm primary />;
  return (
    <>
      <Button variant="primary" size="lg" busy={leave.isPending} onClick={() => leave.mutate()}>
        Continue with {provider}
      </Button>
      {passwords === "everyone" ? (
        <>
          <p className="flex items-center gap-3 text-xs text-muted before:grow before:border-t after:grow after:border-t">
            or
          </p>
          <PasswordForm primary={false} />
        </>
      ) : (
        <details>
          <summary className="text-muted in-open:mb-3">Use the break-glass account</summary>
          <PasswordForm primary={false} />
        </details>
      )}
    </>
  );
}

export function SignIn(): ReactNode {
  const search = useSearchParams();
  const error = search.get("error");
  const methods = useQuery(api.auth.methods.queryOptions());
  return (
    <Doorway title="Sign in" description={search.has("fresh") && "The next step needs a fresh sign-in."}>
      {error && <Callout tone="danger">{providerFailure(error)}</Callout>}
      <QueryState query={methods}>{(offered) => <Methods {...offered} />}</QueryState>
    </Doorway>
  );
}
