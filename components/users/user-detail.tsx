"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot, Fingerprint, ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { auditHref } from "@/components/audit/labels";
import { DeviceTable } from "@/components/devices/device-table";
import { MachineTable } from "@/components/machines/machine-table";
import { NewToken } from "@/components/machines/new-token";
import { TokenTable } from "@/components/machines/token-table";
import { SessionTable } from "@/components/sessions/session-table";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { DescriptionList, Detail } from "@/components/ui/description-list";
import { Page } from "@/components/ui/page";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { RelativeTime } from "@/components/ui/time";
import type { CoveredUser } from "@/lib/reports/users";
import { USER_TYPE_LOOKS, UserLink } from "./labels";
import { UserActions } from "./user-actions";
import { UserFacts } from "./user-facts";
import { EditUser } from "./user-forms";
import { Coverage, UserTable } from "./user-list";

function Facts({ user }: { user: CoveredUser }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-4 md:grid-cols-2">
      <Card title="Identity">
        <DescriptionList>
          <Detail label="Type">{USER_TYPE_LOOKS[user.type].label}</Detail>
          <UserFacts user={user} />
          <Detail label="Created">
            <RelativeTime at={user.createdAt} />
          </Detail>
        </DescriptionList>
      </Card>
      <Card title="Governance">
        <DescriptionList>
          <Detail label="Agency">{user.agencyMode}</Detail>
          <Detail label="Sponsor">{user.sponsor && <UserLink name={user.sponsor} />}</Detail>
          <Detail label="Swarm">{user.swarmId}</Detail>
          <Detail label="Coverage">
            <Coverage user={user} />
          </Detail>
          <Detail label="Last seen">
            {user.lastSession && <RelativeTime at={user.lastSession.lastSeenAt} />}
          </Detail>
        </DescriptionList>
      </Card>
    </div>
  );
}

function Devices({ user }: { user: string }): ReactNode {
  const devices = useQuery(api.devices.list.queryOptions({ input: { user } }));
  const empty = (
    <EmptyState icon={Fingerprint} title="No signing devices">
      A person adds one when they first confirm a call of their own.
    </EmptyState>
  );
  return (
    <QueryState query={devices} empty={empty}>
      {(listed) => <DeviceTable devices={listed} />}
    </QueryState>
  );
}

function Belongings({ user: { name, type } }: { user: CoveredUser }): ReactNode {
  const noAgents = (
    <EmptyState icon={Bot} title="Sponsors nobody">
      Agents that name this person as their sponsor are listed here.
    </EmptyState>
  );
  const sponsored = {
    value: "sponsored",
    label: "Sponsored",
    content: <UserTable filter={{ sponsor: name }} empty={noAgents} />,
  };
  return (
    <Tabs
      label="What belongs to this user"
      tabs={[
        { value: "sessions", label: "Sessions", content: <SessionTable filter={{ user: name }} /> },
        { value: "machines", label: "Machines", content: <MachineTable filter={{ user: name }} /> },
        { value: "tokens", label: "Tokens", content: <TokenTable user={name} /> },
        ...(type === "human"
          ? [{ value: "devices", label: "Devices", content: <Devices user={name} /> }, sponsored]
          : []),
      ]}
    />
  );
}

export function UserDetail({ name }: { name: string }): ReactNode {
  const query = useQuery(api.users.get.queryOptions({ input: { name } }));
  const isAdmin = useHasRole("admin");
  const user = query.data;
  const actions = user && (
    <>
      <ButtonLink href={auditHref({ user: user.name })} icon={ScrollText}>
        Audit
      </ButtonLink>
      {isAdmin && (
        <>
          <NewToken user={user.name} />
          <EditUser user={user} />
          <UserActions user={user} />
        </>
      )}
    </>
  );
  return (
    <Page
      title={name}
      back={{ href: "/console/users", label: "Users" }}
      status={
        user?.disabled && (
          <Badge tone="danger" dot>
            Disabled
          </Badge>
        )
      }
      actions={actions}
    >
      <QueryState query={query}>
        {(loaded) => (
          <>
            <Facts user={loaded} />
            <Belongings user={loaded} />
          </>
        )}
      </QueryState>
    </Page>
  );
}
