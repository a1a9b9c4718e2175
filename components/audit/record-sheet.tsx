"use client";

import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Eraser, ShieldPlus } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { makeRuleHref } from "@/components/drafts/links";
import { Button, ButtonLink, TextLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Code, CodeBlock } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { QueryState } from "@/components/ui/states";
import { DateTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import { UserLink } from "@/components/users/labels";
import { auditHref, EventBadge, ruleHref } from "./labels";

type AuditRecord = Output<typeof client.audit.get>;

/** The open record is in the URL, so that one can be linked to. */
export function useOpenRecord(): (id: string) => void {
  const [, setId] = useQueryState("record");
  return setId;
}

function Erase({ id }: { id: string }): ReactNode {
  const queries = useQueryClient();
  // A paused list would otherwise go on showing what was erased.
  const onSuccess = (): void => void queries.resetQueries({ queryKey: api.audit.search.key() });
  const erase = useMutation(api.chain.erase.mutationOptions({ onSuccess }));
  return (
    <FormDialog
      title="Erase this record's details?"
      description="Use this for a secret that masking missed. It cannot be undone. The chain still verifies, and the erasure is audited."
      variant="danger"
      submitLabel="Erase details"
      onSubmit={(values) => erase.mutateAsync({ id, reason: values.text("reason") })}
      trigger={<Button icon={Eraser}>Erase</Button>}
    >
      <Field label="Reason" hint="Do not repeat the secret here.">
        <Input name="reason" maxLength={500} required />
      </Field>
    </FormDialog>
  );
}

function linked(text: string | null, href: (text: string) => string): ReactNode {
  return (
    text && (
      <TextLink href={href(text)}>
        <Code>{text}</Code>
      </TextLink>
    )
  );
}

function Record({ record }: { record: AuditRecord }): ReactNode {
  const { id, details } = record;
  const isAdmin = useHasRole("admin");
  const makesRule = useHasRole("editor") && record.kind === "decision";
  return (
    <>
      {record.summary && <CodeBlock code={record.summary} label="Call" scroll />}
      <DescriptionList>
        <Detail label="Event">
          <EventBadge record={record} /> <Code className="ml-1 text-muted">{record.kind}</Code>
        </Detail>
        <Detail label="Time">
          <DateTime at={record.at} />
        </Detail>
        <Detail label="User">{record.user && <UserLink name={record.user} />}</Detail>
        <Detail label="Target">{record.target && <Code>{record.target}</Code>}</Detail>
        <Detail label="Rule">{linked(record.rule, ruleHref)}</Detail>
        <Detail label="Reason">{record.reason && <VisibleText>{record.reason}</VisibleText>}</Detail>
        <Detail label="Source">{record.source}</Detail>
        <Detail label="Approval">
          {linked(record.ref, (ref) => `/console/approvals/${encodeURIComponent(ref)}`)}
        </Detail>
        <Detail label="Session">
          {linked(record.session, (session) => `/console/sessions/${encodeURIComponent(session)}`)}
        </Detail>
        <Detail label="Machine">{linked(record.machine, (machine) => auditHref({ machine }))}</Detail>
        <Detail label="Hash">
          <Code className="text-muted">{record.hash}</Code>
        </Detail>
      </DescriptionList>
      {details === null ? (
        <Callout>An admin erased this record's details.</Callout>
      ) : (
        <>
          <div className="flex flex-wrap gap-2 empty:hidden">
            {makesRule && (
              <ButtonLink href={makeRuleHref({ record: id })} icon={ShieldPlus}>
                Make a rule from this
              </ButtonLink>
            )}
            {isAdmin && <Erase id={id} />}
          </div>
          <CodeBlock code={JSON.stringify(details, null, 2)} label="Details" />
        </>
      )}
    </>
  );
}

function Loaded({ id }: { id: string }): ReactNode {
  const record = useQuery(api.audit.get.queryOptions({ input: { id } }));
  return <QueryState query={record}>{(loaded) => <Record record={loaded} />}</QueryState>;
}

export function RecordSheet(): ReactNode {
  const [id, setId] = useQueryState("record");
  return (
    <Dialog title="Audit record" size="sheet" open={id !== null} onOpenChange={() => setId(null)}>
      {id && <Loaded id={id} />}
    </Dialog>
  );
}
