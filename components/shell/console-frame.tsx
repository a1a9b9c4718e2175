"use client";

import { Menu } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Logo } from "./logo";
import { CONSOLE_ROUTES } from "./routes";
import { Sidebar } from "./sidebar";

export function ConsoleFrame({ children }: { children: ReactNode }): ReactNode {
  const [menuOpen, setMenuOpen] = useState(false);
  return (
    <div className="min-h-dvh lg:pl-56">
      <a href="#content" className="fixed -top-20 left-3 z-50 rounded-md bg-surface px-3 py-2 focus:top-3">
        Skip to the content
      </a>
      <aside className="fixed inset-y-0 left-0 flex w-56 flex-col gap-4 overflow-y-auto border-r bg-surface p-3 max-lg:hidden">
        <div className="px-1.5 pt-1.5">
          <Logo />
        </div>
        <Sidebar routes={CONSOLE_ROUTES} />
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
          <Sidebar routes={CONSOLE_ROUTES} onNavigate={() => setMenuOpen(false)} />
        </Dialog>
      </header>
      <main id="content" className="mx-auto max-w-7xl px-4 py-5 lg:px-8 lg:py-7">
        {children}
      </main>
    </div>
  );
}
