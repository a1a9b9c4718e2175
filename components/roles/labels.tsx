import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { RoleReach } from "@/lib/reports/roles";

export const ROLE_KINDS: Record<RoleReach["kind"], { label: string; tone: Tone; meaning: string }> = {
  application: { label: "Application", tone: "accent", meaning: "Opens MCP servers' tools to its holders." },
  approver: {
    label: "Approver",
    tone: "success",
    meaning: "Its holders decide the requests of rules that name it.",
  },
  builtIn: {
    label: "Built in",
    tone: "neutral",
    meaning: "Lets an agent propose drafts, which a person then publishes.",
  },
  label: {
    label: "No document",
    tone: "neutral",
    meaning: "Policies can match it, and it opens no MCP server.",
  },
};

export const roleHref = (name: string): string => `/console/roles/${encodeURIComponent(name)}`;

export function RoleKind({ kind }: Pick<RoleReach, "kind">): ReactNode {
  return <Badge tone={ROLE_KINDS[kind].tone}>{ROLE_KINDS[kind].label}</Badge>;
}
