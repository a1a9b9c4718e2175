import { Bot, Cog, type LucideIcon, User } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { TextLink } from "@/components/ui/button";
import { VisibleText } from "@/components/ui/visible-text";
import type { UserType } from "@/lib/policy/types";

export const USER_TYPE_LOOKS: Record<UserType, { label: string; icon: LucideIcon }> = {
  human: { label: "Person", icon: User },
  agent: { label: "Agent", icon: Bot },
  service: { label: "Service", icon: Cog },
};

export const userHref = (name: string): string => `/console/users/${encodeURIComponent(name)}`;

export function UserLink({ name }: { name: string }): ReactNode {
  // The server's own acts are recorded under a name in brackets, which is no user's.
  return name.startsWith("(") ? name : <TextLink href={userHref(name)}>{name}</TextLink>;
}

export function Absent({ children = "None" }: { children?: string }): ReactNode {
  return <span className="text-muted">{children}</span>;
}

export function NameBadges({
  names,
  most = Infinity,
}: {
  names: readonly string[];
  most?: number;
}): ReactNode {
  if (names.length === 0) return <Absent />;
  return (
    <span className="inline-flex gap-1 max-md:flex-wrap in-[dd]:flex-wrap">
      {names.slice(0, most).map((name) => (
        <Badge key={name}>
          <VisibleText>{name}</VisibleText>
        </Badge>
      ))}
      {names.length > most && <Badge title={names.slice(most).join(", ")}>+{names.length - most}</Badge>}
    </span>
  );
}

export function AttestationBadge({ level }: { level: string }): ReactNode {
  return (
    <Badge tone={level === "managed" ? "success" : "neutral"} title="Attestation">
      {level === "none" ? "unattested" : level}
    </Badge>
  );
}
