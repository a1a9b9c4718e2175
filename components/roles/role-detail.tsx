"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil, Plug, Tags, UserPlus, Users } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { ruleHref } from "@/components/audit/labels";
import { documentHref, editDocumentHref } from "@/components/drafts/links";
import { Button, ButtonLink, TextLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { FormDialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Absent, NameBadges } from "@/components/users/labels";
import { UserInput } from "@/components/users/user-forms";
import { UserTable } from "@/components/users/user-list";
import type { RoleReach } from "@/lib/reports/roles";
import { ROLE_KINDS, RoleKind } from "./labels";

function Links({ names, href }: { names: readonly string[]; href: (name: string) => string }): ReactNode {
  if (names.length === 0) return <Absent />;
  return (
    <span className="flex flex-wrap gap-x-3 gap-y-1">
      {names.map((name) => (
        <TextLink key={name} href={href(name)}>
          {name}
        </TextLink>
      ))}
    </span>
  );
}

function Access({ role: { name, access } }: { role: RoleReach }): ReactNode {
  const { data: opened } = useQuery(api.roles.tools.queryOptions({ input: { name } }));
  if (access.length === 0) {
    return (
      <EmptyState icon={Plug} title="No MCP server">
        Add an access row to this role to open a server's tools to its holders.
      </EmptyState>
    );
  }
  return [...new Set(access.map(({ app }) => app))].map((app) => {
    const tools = opened?.find((server) => server.app === app)?.tools;
    const patterns = (kind: "tools" | "prompts" | "resources"): ReactNode => {
      const all = access.flatMap((row) => (row.app === app ? row[kind] : []));
      return all.length > 0 && <Code>{all.join(", ")}</Code>;
    };
    return (
      <div key={app} className="border-b px-4 py-3 last:border-0">
        <DescriptionList>
          <Detail label="Server">
            {opened && !tools ? (
              `${app}, which is not published`
            ) : (
              <TextLink href={`/console/servers/${app}`}>{app}</TextLink>
            )}
          </Detail>
          <Detail label="Tools">{patterns("tools")}</Detail>
          <Detail label="Open today">{tools && <NameBadges names={tools} />}</Detail>
          <Detail label="Prompts">{patterns("prompts")}</Detail>
          <Detail label="Resources">{patterns("resources")}</Detail>
        </DescriptionList>
      </div>
    );
  });
}

function Grant({ role }: { role: string }): ReactNode {
  const change = useMutation(api.users.change.mutationOptions());
  return (
    <FormDialog
      title={`Grant ${role}`}
      submitLabel="Grant role"
      onSubmit={(values) => change.mutateAsync({ name: values.text("user").trim(), grant: [role] })}
      trigger={<Button icon={UserPlus}>Add holder</Button>}
    >
      <Field label="User">
        <UserInput name="user" required />
      </Field>
    </FormDialog>
  );
}

function Reach({ role }: { role: RoleReach }): ReactNode {
  const nobody = (
    <EmptyState icon={Users} title="Nobody holds this role">
      An admin can grant it here, or on a user's page.
    </EmptyState>
  );
  return (
    <>
      <div className="grid grid-cols-1 gap-4 lg:auto-cols-fr lg:grid-flow-col">
        {role.kind === "application" && (
          <Card title="At the gateway" description="Policy can narrow this, and never widen it." flush>
            <Access role={role} />
          </Card>
        )}
        <Card title="Named by" description="The published documents that mention this role.">
          <DescriptionList>
            <Detail label="Policy sets">
              <Links names={role.policySets} href={(set) => documentHref("PolicySet", set)} />
            </Detail>
            <Detail label="Decides for">
              <Links names={role.approves} href={ruleHref} />
            </Detail>
            <Detail label="Knowledge">
              <Links names={role.knowledgePacks} href={(pack) => documentHref("KnowledgePack", pack)} />
            </Detail>
            <Detail label="Model providers">
              <Links
                names={role.modelProviders}
                href={(provider) => documentHref("ModelProvider", provider)}
              />
            </Detail>
          </DescriptionList>
        </Card>
      </div>
      <Card title="Holders" flush>
        <UserTable filter={{ role: role.name }} empty={nobody} />
      </Card>
    </>
  );
}

export function RoleDetail({ name }: { name: string }): ReactNode {
  const roles = useQuery(api.roles.list.queryOptions());
  const role = roles.data?.find((listed) => listed.name === name);
  const isAdmin = useHasRole("admin");
  const editable = useHasRole("editor") && (role?.kind === "application" || role?.kind === "approver");
  return (
    <Page
      title={name}
      back={{ href: "/console/roles", label: "Roles" }}
      status={role && <RoleKind kind={role.kind} />}
      description={role && (role.description ?? ROLE_KINDS[role.kind].meaning)}
      actions={
        <>
          {role && isAdmin && <Grant role={name} />}
          {editable && (
            <ButtonLink href={editDocumentHref("Role", name)} icon={Pencil}>
              Edit
            </ButtonLink>
          )}
        </>
      }
    >
      <QueryState query={roles}>
        {() =>
          role ? (
            <Reach role={role} />
          ) : (
            <EmptyState icon={Tags} title="There is no such role">
              No document names it, and nobody holds it.
            </EmptyState>
          )
        }
      </QueryState>
    </Page>
  );
}
