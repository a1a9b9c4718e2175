"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { auditHref } from "@/components/audit/labels";
import { Button, ButtonLink, TextLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Page, Split } from "@/components/ui/page";
import { QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { DateTime, RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { AttestationBadge, UserLink } from "@/components/users/labels";
import type { ListedSession } from "@/lib/reports/sessions";
import { Harness, SessionState } from "./session-table";
import { SessionTimeline } from "./session-timeline";
import { Transcript } from "./transcript";

function Revoke({ id }: { id: string }): ReactNode {
  const revoke = useMutation(api.sessions.revoke.mutationOptions());
  return (
    <FormDialog
      title="Revoke this session?"
      description="Every further call of it is denied. To stop new sessions too, disable the machine or the user."
      variant="danger"
      submitLabel="Revoke session"
      onSubmit={(values) => revoke.mutateAsync({ id, reason: values.optional("reason") })}
      trigger={<Button icon={Ban}>Revoke</Button>}
    >
      <Field label="Reason" hint="Optional. The agent reads it.">
        <Input name="reason" maxLength={200} />
      </Field>
    </FormDialog>
  );
}

function Facts({ session }: { session: ListedSession }): ReactNode {
  const { machine, machineName, workspace, endedAt, revokedAt } = session;
  return (
    <Card title="Details">
      <DescriptionList>
        <Detail label="User">
          <UserLink name={session.user} />
        </Detail>
        <Detail label="Harness">
          <Harness session={session} />
        </Detail>
        <Detail label="Attestation">
          <AttestationBadge level={session.attestation} />
        </Detail>
        <Detail label="Machine">
          {machineName && (
            <TextLink href={`/console/sessions?machine=${machine}`}>
              <VisibleText>{machineName}</VisibleText>
            </TextLink>
          )}
        </Detail>
        <Detail label="Workspace">{workspace && <Code>{workspace}</Code>}</Detail>
        <Detail label="Started">
          <DateTime at={session.startedAt} />
        </Detail>
        <Detail label="Last seen">
          <RelativeTime at={session.lastSeenAt} />
        </Detail>
        <Detail label="Ended">{endedAt && <DateTime at={endedAt} />}</Detail>
        <Detail label="Revoked">{revokedAt && <DateTime at={revokedAt} />}</Detail>
        <Detail label="Reason">{session.revokedReason}</Detail>
        <Detail label="ID">
          <Code className="text-muted">{session.id}</Code>
        </Detail>
      </DescriptionList>
    </Card>
  );
}

export function SessionDetail({ id }: { id: string }): ReactNode {
  const query = useQuery(api.sessions.get.queryOptions({ input: { id } }));
  const isAdmin = useHasRole("admin");
  const { user, state } = query.data ?? {};
  return (
    <Page
      title={user ? `Session of ${user}` : "Session"}
      back={{ href: "/console/sessions", label: "Sessions" }}
      status={state && <SessionState state={state} />}
      actions={
        <>
          <ButtonLink href={auditHref({ session: id })} icon={ScrollText}>
            Audit
          </ButtonLink>
          {isAdmin && state === "open" && <Revoke id={id} />}
        </>
      }
    >
      <QueryState query={query}>
        {(session) => (
          <Split aside={<Facts session={session} />}>
            <Tabs
              label="Session"
              tabs={[
                {
                  value: "timeline",
                  label: "Timeline",
                  content: <SessionTimeline session={id} owner={session.user} />,
                },
                {
                  value: "transcript",
                  label: "Transcript",
                  content: <Transcript id={id} turns={session.turns} />,
                },
              ]}
            />
          </Split>
        )}
      </QueryState>
    </Page>
  );
}
