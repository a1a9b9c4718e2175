"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type client, type Output } from "@/components/api/client";
import { Button, TextLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { ConfirmDialog } from "@/components/ui/dialog";
import { Page, Split } from "@/components/ui/page";
import { QueryState } from "@/components/ui/states";
import { DateTime, RelativeTime } from "@/components/ui/time";
import { Timeline, TimelineItem } from "@/components/ui/timeline";
import { VisibleText } from "@/components/ui/visible-text";
import { LOOKS, StateBadge } from "./state";

type Execution = Output<typeof client.flows.get>;

function Text({ label, text }: { label: string; text?: string }): ReactNode {
  if (!text || text === "{}") return null;
  return (
    <div className="mt-1 grid grid-cols-1 gap-1">
      <span className="text-xs text-muted">{label}</span>
      <CodeBlock label={label} code={text} scroll />
    </div>
  );
}

function Step({ step }: { step: Execution["steps"][number] }): ReactNode {
  const { icon, tone } = LOOKS[step.state];
  const at = step.endedAt ?? step.startedAt;
  const title = (
    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 font-medium">
      {step.call ? <Code>{step.call}</Code> : <VisibleText>{step.title ?? "Approval"}</VisibleText>}
      <StateBadge state={step.state} />
    </span>
  );
  return (
    <TimelineItem icon={icon} tone={tone} title={title} aside={at && <RelativeTime at={at} />}>
      {step.message && (
        <p className="text-muted">
          <VisibleText>{step.message}</VisibleText>
        </p>
      )}
      {step.ref && (
        <p>
          <TextLink href={`/console/approvals/${step.ref}`}>Open the approval request</TextLink>
        </p>
      )}
      <Text label="Arguments" text={step.arguments} />
      <Text label="Result" text={step.result} />
    </TimelineItem>
  );
}

function UnknownOutcome({ execution: { id, mayManage } }: { execution: Execution }): ReactNode {
  const resolve = useMutation(api.flows.resolve.mutationOptions());
  return (
    <Callout tone="warning" title="A call may or may not have run">
      <p>It is never made again by itself. Check the system that it acts on, then say how to go on.</p>
      {mayManage && (
        <div className="mt-2 flex flex-wrap gap-2">
          <ConfirmDialog
            title="Go on without this call?"
            description="A later step that uses its result will fail."
            confirmLabel="Go on"
            variant="primary"
            trigger={<Button size="sm">It ran: go on</Button>}
            onConfirm={() => resolve.mutateAsync({ id, resolution: "skip" })}
          />
          <ConfirmDialog
            title="Make this call again?"
            description="If it did run, its effect will happen twice."
            confirmLabel="Call again"
            trigger={<Button size="sm">It did not run: call again</Button>}
            onConfirm={() => resolve.mutateAsync({ id, resolution: "retry" })}
          />
        </div>
      )}
    </Callout>
  );
}

function Facts({ execution: { id, user, startedAt, endedAt, inputs } }: { execution: Execution }): ReactNode {
  return (
    <>
      <Card title="Execution">
        <DescriptionList>
          <Detail label="Started by">
            <TextLink href={`/console/users/${user}`}>{user}</TextLink>
          </Detail>
          <Detail label="Started">
            <DateTime at={startedAt} />
          </Detail>
          <Detail label="Ended">{endedAt && <DateTime at={endedAt} />}</Detail>
          <Detail label="ID">
            <Code>{id}</Code>
          </Detail>
          <Detail label="History">
            <TextLink href={`/console/audit?session=${id}`}>Audit records</TextLink>
          </Detail>
        </DescriptionList>
      </Card>
      {inputs?.length !== 0 && (
        <Card title="Inputs">
          {!inputs && (
            <p className="text-muted">Only {user} and admins see the inputs, arguments and results.</p>
          )}
          <DescriptionList>
            {inputs?.map(({ name, value }) => (
              <Detail key={name} label={name}>
                <Code>{value}</Code>
              </Detail>
            ))}
          </DescriptionList>
        </Card>
      )}
    </>
  );
}

export function ExecutionDetail({ id }: { id: string }): ReactNode {
  const query = useQuery(api.flows.get.queryOptions({ input: { id } }));
  const cancel = useMutation(api.flows.cancel.mutationOptions());
  const { data } = query;
  const actions = data?.mayManage && !data.endedAt && (
    <ConfirmDialog
      title="Cancel this execution?"
      description="No further step runs, and its approval request is withdrawn. Calls already made are not undone."
      confirmLabel="Cancel execution"
      trigger={<Button>Cancel execution</Button>}
      onConfirm={() => cancel.mutateAsync({ id })}
    />
  );
  return (
    <Page
      title={data?.flow ?? "Execution"}
      back={{ href: "/console/flows", label: "Flows" }}
      status={data && <StateBadge state={data.state} />}
      actions={actions}
    >
      <QueryState query={query}>
        {(execution) => (
          <Split aside={<Facts execution={execution} />}>
            {execution.state === "unknown" && <UnknownOutcome execution={execution} />}
            <Card title="Steps">
              <Timeline label="Steps">
                {execution.steps.map((step) => (
                  <Step key={step.position} step={step} />
                ))}
              </Timeline>
            </Card>
          </Split>
        )}
      </QueryState>
    </Page>
  );
}
