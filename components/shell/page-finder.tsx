"use client";

import { Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Kbd } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/field";
import { useHotkey } from "@/components/ui/use-hotkey";
import type { Route } from "./routes";

function Matches({
  routes,
  onPick,
}: {
  routes: readonly Route[];
  onPick: (route: Route) => void;
}): ReactNode {
  const [{ typed, chosen }, setState] = useState({ typed: "", chosen: 0 });
  const matches = routes.filter(({ label }) => label.toLowerCase().includes(typed.trim().toLowerCase()));

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!matches[chosen] || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) setState({ typed, chosen: (chosen + step + matches.length) % matches.length });
    else onPick(matches[chosen]);
  }

  return (
    <>
      <Input
        aria-label="Page name"
        placeholder="Type a page's name"
        value={typed}
        onChange={(event) => setState({ typed: event.target.value, chosen: 0 })}
        onKeyDown={onKeyDown}
      />
      <div className="-mt-2 flex flex-col">
        {matches.map((route, position) => (
          <Button
            key={route.href}
            variant="ghost"
            icon={route.icon}
            className={cn("justify-start gap-2.5", position === chosen && "bg-subtle text-fg")}
            onClick={() => onPick(route)}
          >
            {route.label}
          </Button>
        ))}
        <p role="status" className={cn(matches.length > 0 ? "sr-only" : "p-3 text-muted")}>
          {matches[chosen]?.label ?? "No page has that name."}
        </p>
      </div>
    </>
  );
}

/** Reaches any page from the keyboard. */
export function PageFinder({ routes }: { routes: readonly Route[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const router = useRouter();
  useHotkey("mod+k", () => setOpen(!open));
  const trigger = (
    <Button icon={Search} className="justify-start gap-2.5 border-line px-2 font-normal text-muted">
      <span className="mr-auto">Go to</span>
      <Kbd>{navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K"}</Kbd>
    </Button>
  );
  return (
    <Dialog title="Go to" open={open} onOpenChange={setOpen} trigger={trigger}>
      <Matches
        routes={routes}
        onPick={({ href }) => {
          setOpen(false);
          router.push(href);
        }}
      />
    </Dialog>
  );
}
