"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { FormDialog } from "@/components/ui/dialog";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { UserSecretStatus } from "@/lib/secrets/personal";
import { RemoveSecret, secretColumns, ValueField } from "./parts";

const columnsFor = (me: string): Column<UserSecretStatus>[] =>
  secretColumns<UserSecretStatus>(
    { header: "Server", cell: (secret) => secret.app, grow: true },
    { header: "For", cell: (secret) => (secret.user === me ? "You" : secret.user) },
  );

/** It keeps the row as it was when opened, so the secret is refused if its destination changes meanwhile. */
function Enter({ secret, onClose }: { secret: UserSecretStatus; onClose: () => void }): ReactNode {
  const set = useMutation(api.secrets.setMine.mutationOptions());
  const { user, app, name, state, target, destination } = secret;
  return (
    <FormDialog
      open
      onOpenChange={onClose}
      title={`${name} for ${app}`}
      description={
        <>
          {state === "moved" && "This server's command or URL changed, so the earlier value is not used. "}
          It is sent only to <Code>{target ?? ""}</Code>, with {user}'s calls.
        </>
      }
      submitLabel="Save secret"
      onSubmit={(values) =>
        set.mutateAsync({
          user,
          app,
          name,
          value: values.text("value"),
          destination: destination ?? undefined,
        })
      }
    >
      <ValueField />
    </FormDialog>
  );
}

export function MySecrets(): ReactNode {
  const me = useMe();
  const secrets = useQuery(api.secrets.mine.queryOptions());
  const remove = useMutation(api.secrets.removeMine.mutationOptions());
  const [entering, setEntering] = useState<UserSecretStatus>();

  function actions(secret: UserSecretStatus): ReactNode {
    const { user, app, name, state } = secret;
    const verb = state === "ready" ? "Replace" : "Enter";
    return (
      <>
        {state !== "unused" && (
          <Button size="sm" aria-label={`${verb} ${name} for ${app}`} onClick={() => setEntering(secret)}>
            {verb}
          </Button>
        )}
        {state !== "missing" && (
          <RemoveSecret
            what={`${name} for ${app}`}
            consequence={`${user} cannot use ${app} without it.`}
            onConfirm={() => remove.mutateAsync({ user, app, name })}
          />
        )}
      </>
    );
  }

  const none = (
    <EmptyState icon={KeyRound} title="No server needs a secret of yours">
      When one that your roles reach asks for your own token, you enter it here.
    </EmptyState>
  );
  return (
    <Page
      title="Secrets"
      description="Your own credentials for MCP servers. The gateway adds them to your calls, and no agent sees them."
    >
      <QueryState query={secrets} empty={none}>
        {(rows) => (
          <DataTable
            label="Your secrets"
            columns={columnsFor(me.name)}
            rows={rows}
            rowKey={({ user, app, name }) => `${user} ${app} ${name}`}
            actions={actions}
          />
        )}
      </QueryState>
      {entering && <Enter secret={entering} onClose={() => setEntering(undefined)} />}
    </Page>
  );
}
