import type { ReactNode } from "react";
import { Detail } from "@/components/ui/description-list";
import { DateTime, RelativeTime } from "@/components/ui/time";
import type { Account } from "@/lib/identity/accounts";
import { Absent, NameBadges } from "./labels";

function signInMethodOf({ linked, hasPassword }: Account): ReactNode {
  if (linked) return "Identity provider";
  return hasPassword ? "Password" : <Absent>No password, and no provider yet</Absent>;
}

/** The rows of a DescriptionList that a person's own page shares with the admin's view of them. */
export function UserFacts({ user }: { user: Account }): ReactNode {
  return (
    <>
      <Detail label="Email">{user.email}</Detail>
      <Detail label="Roles">
        <NameBadges names={user.roles} />
      </Detail>
      <Detail label="Console role">{user.type !== "agent" && (user.consoleRole ?? <Absent />)}</Detail>
      <Detail label="Signs in by">{user.type === "human" && signInMethodOf(user)}</Detail>
      <Detail label="Last sign-in">{user.lastSignInAt && <RelativeTime at={user.lastSignInAt} />}</Detail>
      <Detail label="Sign-in due">{user.signInDueAt && <DateTime at={user.signInDueAt} />}</Detail>
    </>
  );
}
