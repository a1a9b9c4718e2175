"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { DataTable } from "@/components/ui/data-table";
import { ConfirmDialog, FormDialog } from "@/components/ui/dialog";
import { EmptyState, QueryState } from "@/components/ui/states";
import type { SecretStatus } from "@/lib/secrets/shared";
import { RemoveSecret, secretColumns, ValueField } from "./parts";

function standing({ state, wantedBy, belongsTo }: SecretStatus): string {
  if (state !== "withheld") return wantedBy ?? "No published document";
  return `${wantedBy}, ${wantedBy === belongsTo ? "whose command or URL changed" : `but it belongs to ${belongsTo}`}`;
}

const COLUMNS = secretColumns<SecretStatus>({
  header: "Asked for by",
  cell: (secret) => <span title={standing(secret)}>{standing(secret)}</span>,
  grow: true,
});

const showWarnings = {
  onSuccess({ warnings }: { warnings: string[] }): void {
    for (const warning of warnings) toast.warning(warning);
  },
};

function Actions({ secret }: { secret: SecretStatus }): ReactNode {
  const set = useMutation(api.secrets.set.mutationOptions(showWarnings));
  const release = useMutation(api.secrets.release.mutationOptions(showWarnings));
  const remove = useMutation(api.secrets.remove.mutationOptions());
  const { name, state, belongsTo, target } = secret;
  const holder = secret.wantedBy ?? undefined;
  const sentTo = target && (
    <>
      It will be sent to <Code>{target}</Code>
      {belongsTo && belongsTo !== holder && `, and ${belongsTo} will lose it`}.
    </>
  );
  const verb = state === "missing" ? "Set" : "Replace";
  return (
    <>
      {state === "withheld" ? (
        <ConfirmDialog
          title={`Release ${name} to ${holder}?`}
          description={sentTo}
          confirmLabel="Release secret"
          onConfirm={() => release.mutateAsync({ name, holder })}
          trigger={
            <Button size="sm" aria-label={`Release ${name}`}>
              Release
            </Button>
          }
        />
      ) : (
        <FormDialog
          title={`${verb} ${name}`}
          description={sentTo}
          submitLabel="Save secret"
          onSubmit={(values) => set.mutateAsync({ name, holder, value: values.text("value") })}
          trigger={
            <Button size="sm" aria-label={`${verb} ${name}`}>
              {verb}
            </Button>
          }
        >
          <ValueField />
        </FormDialog>
      )}
      {state !== "missing" && (
        <RemoveSecret
          what={name}
          consequence={
            belongsTo ? `${belongsTo} stops working until it is set again.` : "Its value cannot be recovered."
          }
          onConfirm={() => remove.mutateAsync({ name })}
        />
      )}
    </>
  );
}

/** All shared secrets, or those that one `App/<name>` or `ModelProvider/<name>` asks for. */
export function SharedSecrets({ holder }: { holder?: string }): ReactNode {
  const select = (all: SecretStatus[]): SecretStatus[] =>
    all.filter(({ wantedBy }) => wantedBy === (holder ?? wantedBy));
  const secrets = useQuery(api.secrets.list.queryOptions({ select }));
  const isAdmin = useHasRole("admin");
  const none = (
    <EmptyState icon={KeyRound} title="No shared secrets">
      Write <Code>{"${secret:NAME}"}</Code> in a server's env or headers, then set its value here.
    </EmptyState>
  );
  return (
    <QueryState query={secrets} empty={none}>
      {(rows) => (
        <DataTable
          label="Secrets"
          columns={COLUMNS}
          rows={rows}
          rowKey={(secret) => `${secret.name} ${secret.wantedBy}`}
          actions={isAdmin ? (secret) => <Actions secret={secret} /> : undefined}
        />
      )}
    </QueryState>
  );
}
