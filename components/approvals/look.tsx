import {
  Bot,
  FilePen,
  FileText,
  Globe,
  type LucideIcon,
  Plug,
  SquareTerminal,
  Wallet,
  Workflow,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { Kind, Stage } from "@/lib/approvals/model";
import type { InboxItem } from "@/lib/approvals/shapes";

/** The two sites that show approvals. Only the console has pages to link to. */
export type Site = "console" | "self-service";

export const inboxHref = (site: Site): string =>
  site === "console" ? "/console/approvals" : "/self-service";
export const requestHref = (site: Site, ref: string): string => `/${site}/approvals/${ref}`;

export const STAGE_LOOK: Record<Stage, { label: string; tone: Tone }> = {
  pending: { label: "Pending", tone: "warning" },
  approved: { label: "Approved", tone: "accent" },
  used: { label: "Used", tone: "success" },
  denied: { label: "Denied", tone: "danger" },
  expired: { label: "Expired", tone: "neutral" },
};

export const KIND_LABEL: Record<Kind, string> = {
  tool_call: "Tool call",
  budget: "Budget",
  flow_step: "Flow step",
};

export function StageBadge({ stage }: { stage: Stage }): ReactNode {
  return (
    <Badge tone={STAGE_LOOK[stage].tone} dot>
      {STAGE_LOOK[stage].label}
    </Badge>
  );
}

interface Act {
  icon: LucideIcon;
  /** What would happen, such as "Run a command". */
  label: string;
}

const LOCAL_ACTS: Record<string, Act> = {
  "shell.exec": { icon: SquareTerminal, label: "Run a command" },
  "file.read": { icon: FileText, label: "Read a file" },
  "file.write": { icon: FilePen, label: "Write a file" },
  "file.edit": { icon: FilePen, label: "Edit a file" },
  "net.fetch": { icon: Globe, label: "Fetch from the web" },
  "task.spawn": { icon: Bot, label: "Start a subagent" },
};

export function actOf({ kind, tool, target }: InboxItem): Act {
  if (kind === "budget") return { icon: Wallet, label: "Raise a budget" };
  if (kind === "flow_step") return { icon: Workflow, label: "Go on with a flow" };
  const [, server, name] = /^(.*?)__(.*)$/s.exec(target) ?? [];
  if (tool === "mcp.call")
    return { icon: Plug, label: server ? `Call ${name} on ${server}` : `Call ${target}` };
  return LOCAL_ACTS[tool ?? ""] ?? { icon: Wrench, label: `Use ${target}` };
}
