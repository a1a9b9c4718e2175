"use client";

import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { routeOf, SELF_SERVICE_ROUTES } from "./routes";

/** Made for a phone, where the navigation sits under the thumb. */
export function SelfServiceFrame({ children }: { children: ReactNode }): ReactNode {
  const current = routeOf(SELF_SERVICE_ROUTES, usePathname());
  return (
    <>
      <header className="border-b bg-surface">
        <div className="mx-auto flex h-13 max-w-4xl items-center gap-6 px-4">
          <Logo />
          <nav
            aria-label="Self-service"
            className="inset-x-0 bottom-0 z-30 flex bg-surface max-sm:fixed max-sm:h-14 max-sm:border-t sm:gap-1"
          >
            {SELF_SERVICE_ROUTES.map((route) => (
              <Link
                key={route.href}
                href={route.href}
                prefetch={false}
                aria-current={route === current ? "page" : undefined}
                className="flex items-center justify-center font-medium text-muted hover:text-fg aria-[current]:text-accent max-sm:flex-1 max-sm:flex-col max-sm:gap-0.5 max-sm:text-xs sm:h-8 sm:gap-1.5 sm:rounded-md sm:px-2.5 sm:aria-[current]:bg-accent-soft"
              >
                <route.icon className="max-sm:size-5" />
                {route.label}
              </Link>
            ))}
          </nav>
          <div className="ml-auto min-w-0">
            <AccountMenu place="self-service" />
          </div>
        </div>
      </header>
      <main className="mx-auto max-w-4xl px-4 pt-5 pb-24">{children}</main>
    </>
  );
}
