"use client";

import { Lock, Menu } from "lucide-react";
import { redirect, usePathname } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useMe } from "@/components/api/me";
import { IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Page } from "@/components/ui/page";
import { EmptyState } from "@/components/ui/states";
import { hasConsoleRole } from "@/lib/identity/console-roles";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { PageFinder } from "./page-finder";
import { CONSOLE_ROUTES, type ConsoleRoute, routeOf } from "./routes";
import { Sidebar } from "./sidebar";

function OutOfReach({ route }: { route: ConsoleRoute }): ReactNode {
  return (
    <Page title={route.label}>
      <EmptyState icon={Lock} title={`This page needs the console role ${route.role}`}>
        Ask an admin for it.
      </EmptyState>
    </Page>
  );
}

export function ConsoleFrame({ children }: { children: ReactNode }): ReactNode {
  const [menuOpen, setMenuOpen] = useState(false);
  const { consoleRole } = useMe();
  const path = usePathname();
  // A link to an approval also serves an approver who has no console role.
  if (!consoleRole) redirect(`/self-service${/^\/console(\/approvals\/.+)/.exec(path)?.[1] ?? ""}`);

  const routes = CONSOLE_ROUTES.filter((route) => hasConsoleRole(consoleRole, route.role));
  const current = routeOf(CONSOLE_ROUTES, path);
  return (
    <div className="min-h-dvh lg:pl-56">
      <aside className="fixed inset-y-0 left-0 flex w-56 flex-col gap-3 overflow-y-auto border-r bg-surface p-3 max-lg:hidden">
        <a href="#content" className="fixed -top-20 rounded-md bg-surface px-3 py-2 focus:top-3">
          Skip to the content
        </a>
        <div className="p-1.5">
          <Logo />
        </div>
        <PageFinder routes={routes} />
        <Sidebar routes={routes} />
        <div className="mt-auto">
          <AccountMenu place="console" />
        </div>
      </aside>
      <header className="sticky top-0 z-30 flex h-13 items-center justify-between border-b bg-surface pr-2 pl-4 lg:hidden">
        <Logo />
        <Dialog
          title="Menu"
          size="sheet"
          open={menuOpen}
          onOpenChange={setMenuOpen}
          trigger={<IconButton icon={Menu} label="Menu" />}
        >
          <AccountMenu place="console" />
          <Sidebar routes={routes} onNavigate={() => setMenuOpen(false)} />
        </Dialog>
      </header>
      <main id="content" className="mx-auto max-w-7xl px-4 py-5 lg:px-8 lg:py-7">
        {current && !routes.includes(current) ? <OutOfReach route={current} /> : children}
      </main>
    </div>
  );
}
