"use client";

import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect } from "react";
import { QueryState } from "@/components/ui/states";
import { hasCode } from "@/lib/base/errors";
import type { Account } from "@/lib/identity/accounts";
import { type ConsoleRole, hasConsoleRole } from "@/lib/identity/console-roles";
import { api } from "./client";
import { signInUrl } from "./sign-in";
import { useLiveUpdates } from "./use-live-updates";

const Me = createContext<Account | undefined>(undefined);

/** The person who is signed in. */
export function useMe(): Account {
  const me = use(Me);
  if (!me) throw new Error("useMe() works only inside <SignedIn>.");
  return me;
}

/** Whether to offer something that needs this console role. The API enforces it either way. */
export function useHasRole(least: ConsoleRole): boolean {
  return hasConsoleRole(useMe().consoleRole, least);
}

function Live({ me, children }: { me: Account; children: ReactNode }): ReactNode {
  useLiveUpdates();
  return <Me value={me}>{children}</Me>;
}

/** Shows its children to a signed-in person, with live data, and sends anyone else to sign in. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const me = useQuery(api.auth.me.queryOptions());
  const signedOut = hasCode(me.error, "UNAUTHORIZED") || hasCode(me.error, "FORBIDDEN");
  useEffect(() => {
    if (signedOut) location.replace(signInUrl());
  }, [signedOut]);

  if (signedOut || me.isPending) return null;
  if (me.data) return <Live me={me.data}>{children}</Live>;
  return (
    <main className="mx-auto max-w-xl p-4 pt-[14dvh]">
      <QueryState query={me}>{() => null}</QueryState>
    </main>
  );
}
