"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { HealthBadge } from "@/components/servers/health-badge";
import { Badge } from "@/components/ui/badge";
import { TextLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";
import type { AppSummary } from "@/lib/gateway/report";

const SHOWN = 5;

const urgencyOf = ({ health, heldCount }: AppSummary): number =>
  health === "failing" ? 2 : Number(heldCount > 0);

export function ServerHealth(): ReactNode {
  const apps = useQuery(api.apps.list.queryOptions());
  return (
    <Card
      title="MCP servers"
      description="Those that need attention come first."
      actions={<TextLink href="/console/servers">All servers</TextLink>}
    >
      <QueryState
        query={apps}
        empty={<p className="py-8 text-center text-muted">None is behind the gateway yet.</p>}
      >
        {(all) => (
          <ul className="flex flex-col gap-2">
            {all
              .toSorted((a, b) => urgencyOf(b) - urgencyOf(a))
              .slice(0, SHOWN)
              .map((app) => (
                <li key={app.name} className="flex items-center gap-3">
                  <Link
                    href={`/console/servers/${app.name}`}
                    prefetch={false}
                    className="mr-auto truncate hover:underline"
                  >
                    {app.name}
                  </Link>
                  {app.heldCount > 0 && (
                    <Badge tone="warning">{plural(app.heldCount, "tool")} to review</Badge>
                  )}
                  <HealthBadge health={app.health} />
                </li>
              ))}
          </ul>
        )}
      </QueryState>
    </Card>
  );
}
