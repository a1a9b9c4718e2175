"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { type ConsoleRoute, routeOf } from "./routes";

/** How many requests wait for this person. */
function WaitingCount(): ReactNode {
  const { data } = useQuery(api.approvals.list.queryOptions({ input: { scope: "waiting" } }));
  if (!data?.items.length) return null;
  return (
    <Badge tone="warning" className="ml-auto tabular-nums">
      {data.items.length}
      {data.nextCursor && "+"}
      <span className="sr-only"> waiting for you</span>
    </Badge>
  );
}

interface SidebarProps {
  routes: readonly ConsoleRoute[];
  onNavigate?: () => void;
}

export function Sidebar({ routes, onNavigate }: SidebarProps): ReactNode {
  const current = routeOf(routes, usePathname());
  const sections = [...new Set(routes.map((route) => route.section))];
  return (
    <nav aria-label="Console" className="flex flex-col gap-4">
      {sections.map((section) => (
        <div key={section ?? "first"} className="flex flex-col gap-px">
          {section && <p className="px-2 pb-1 text-xs font-medium text-muted">{section}</p>}
          {routes
            .filter((route) => route.section === section)
            .map((route) => (
              <Link
                key={route.href}
                href={route.href}
                prefetch={false}
                aria-current={route === current ? "page" : undefined}
                onClick={onNavigate}
                className="flex h-7.5 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-subtle hover:text-fg aria-[current]:bg-accent-soft aria-[current]:text-accent max-lg:h-10"
              >
                <route.icon />
                {route.label}
                {route.href === "/console/approvals" && <WaitingCount />}
              </Link>
            ))}
        </div>
      ))}
    </nav>
  );
}
