"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, RefreshCw, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { documentHref, editDocumentHref } from "@/components/drafts/links";
import { SharedSecrets } from "@/components/secrets/shared-secrets";
import { Button, ButtonLink, TextLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { ConfirmDialog } from "@/components/ui/dialog";
import { formatDuration, plural } from "@/components/ui/format";
import { Page, Split } from "@/components/ui/page";
import { QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { RelativeTime } from "@/components/ui/time";
import { VisibleText } from "@/components/ui/visible-text";
import type { AppDetail } from "@/lib/gateway/report";
import { HealthBadge } from "./health-badge";
import { HeldTools } from "./held-tools";
import { Logs } from "./logs";
import { Tools } from "./tools";

function Actions({ name }: { name: string }): ReactNode {
  const restart = useMutation(api.apps.restart.mutationOptions());
  const check = useMutation(
    api.apps.check.mutationOptions({
      onSuccess: ({ heldCount }) =>
        toast.success(heldCount > 0 ? `${plural(heldCount, "tool")} to review.` : "Its tools are unchanged."),
      onError: (error) => toast.error(error.message),
    }),
  );
  return (
    <>
      <Button icon={RefreshCw} busy={check.isPending} onClick={() => check.mutate({ name })}>
        Check now
      </Button>
      <ConfirmDialog
        title={`Restart ${name}?`}
        description="Calls under way finish first. Whatever its processes and sessions keep in memory is lost, and the next call starts new ones."
        confirmLabel="Restart server"
        onConfirm={() => restart.mutateAsync({ name })}
        trigger={<Button icon={RotateCcw}>Restart</Button>}
      />
      <ButtonLink href={editDocumentHref("App", name)} icon={Pencil}>
        Edit
      </ButtonLink>
    </>
  );
}

function Facts({ app }: { app: AppDetail }): ReactNode {
  const [one, many] = app.transport === "stdio" ? ["process", "processes"] : ["session", "sessions"];
  const roles = app.roles.map((role) => (
    <TextLink key={role} href={`/console/roles/${role}`}>
      {role}
    </TextLink>
  ));
  return (
    <Card title="Details">
      <DescriptionList>
        <Detail label={app.transport === "stdio" ? "Command" : "URL"}>
          <Code>{app.target}</Code>
        </Detail>
        <Detail label="Calls itself">{app.server && <VisibleText>{app.server}</VisibleText>}</Detail>
        <Detail label="Endpoint">
          <Code>{`/mcp/${app.name}`}</Code>
        </Detail>
        <Detail label="Roles">
          <span className="flex flex-wrap gap-x-3">{roles.length > 0 ? roles : "None reaches it yet"}</span>
        </Detail>
        <Detail label="Runs">{app.shared ? "Once, for all users" : "Once for each user"}</Detail>
        <Detail label="Running">{plural(app.running, one, many)}</Detail>
        <Detail label="Last contact">{app.lastContactAt && <RelativeTime at={app.lastContactAt} />}</Detail>
        <Detail label="Time limit">{formatDuration(app.timeoutSeconds)}</Detail>
        <Detail label="Rate limit">{app.rps && `${app.rps} a second for each user`}</Detail>
        <Detail label="Users' secrets">{app.usesUserSecrets && "Each user enters their own"}</Detail>
        <Detail label="Document">
          <TextLink href={documentHref("App", app.name)}>Source and history</TextLink>
        </Detail>
      </DescriptionList>
    </Card>
  );
}

function Sections({ app }: { app: AppDetail }): ReactNode {
  const isAdmin = useHasRole("admin");
  const tabs = [
    { value: "tools", label: "Tools", count: app.tools.length, content: <Tools tools={app.tools} /> },
    { value: "secrets", label: "Secrets", content: <SharedSecrets holder={`App/${app.name}`} /> },
    ...(isAdmin ? [{ value: "logs", label: "Logs", content: <Logs name={app.name} /> }] : []),
  ];
  return (
    <Split aside={<Facts app={app} />}>
      {app.error && (
        <Callout tone="danger" title="The last contact failed">
          <VisibleText>
            {app.error.replace(/^it\b|^its\b|^the\b/, (word) => word[0]?.toUpperCase() + word.slice(1))}
          </VisibleText>
        </Callout>
      )}
      {app.held.length > 0 && <HeldTools name={app.name} held={app.held} />}
      <Tabs label="About this server" tabs={tabs} />
    </Split>
  );
}

export function ServerDetail({ name }: { name: string }): ReactNode {
  const app = useQuery(api.apps.get.queryOptions({ input: { name } }));
  const isAdmin = useHasRole("admin");
  return (
    <Page
      title={name}
      back={{ href: "/console/servers", label: "MCP servers" }}
      status={app.data && <HealthBadge health={app.data.health} />}
      description={app.data?.description}
      actions={app.data && isAdmin && <Actions name={name} />}
    >
      <QueryState query={app}>{(data) => <Sections app={data} />}</QueryState>
    </Page>
  );
}
