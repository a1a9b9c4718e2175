import { Check, Dot, Hourglass, type LucideIcon, Play, Send, ThumbsDown, ThumbsUp, X } from "lucide-react";
import type { ReactNode } from "react";
import { documentHref } from "@/components/drafts/links";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import type { Tone } from "@/components/ui/tone";
import { VisibleText } from "@/components/ui/visible-text";
import type { AuditRow } from "@/lib/reports/audit-records";

interface Look {
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const EFFECT_LOOKS: readonly (Look & { value: "allow" | "hold" | "deny" })[] = [
  { value: "allow", label: "Allowed", tone: "success", icon: Check },
  { value: "hold", label: "Held", tone: "warning", icon: Hourglass },
  { value: "deny", label: "Denied", tone: "danger", icon: X },
];

const APPROVAL_LOOKS = new Map<string, Look>([
  ["approval.requested", { label: "Approval asked", tone: "neutral", icon: Send }],
  ["approval.voted", { label: "Vote to approve", tone: "accent", icon: ThumbsUp }],
  ["approval.approved", { label: "Approved", tone: "accent", icon: ThumbsUp }],
  ["approval.denied", { label: "Approval denied", tone: "danger", icon: ThumbsDown }],
  ["approval.used", { label: "Approval used", tone: "neutral", icon: Play }],
]);

/** What happened, in words. A kind without a look of its own reads as it is spelled: "Draft published". */
export function lookOf({ kind, effect }: AuditRow): Look {
  const known =
    kind === "decision" ? EFFECT_LOOKS.find(({ value }) => value === effect) : APPROVAL_LOOKS.get(kind);
  const label = kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll(".", " ");
  return known ?? { label, tone: "neutral", icon: Dot };
}

export const auditHref = (filters: Record<string, string>): string =>
  `/console/audit?${new URLSearchParams(filters)}`;

/** The policy set of a rule that is named as `<set>/<rule>`. */
export const ruleHref = (rule: string): string =>
  documentHref("PolicySet", encodeURIComponent(rule.split("/")[0] ?? ""));

export function EventBadge({ record }: { record: AuditRow }): ReactNode {
  const { label, tone } = lookOf(record);
  return (
    <Badge tone={tone} dot={tone !== "neutral"}>
      <VisibleText>{label}</VisibleText>
    </Badge>
  );
}

/** What a record is about: a decision's tool with its command, path or URL, or the thing that changed. */
export function Subject({ record: { target, summary } }: { record: AuditRow }): ReactNode {
  return (
    <>
      {target && <Code className={summary ? "mr-2 text-muted" : undefined}>{target}</Code>}
      {summary && <Code>{summary}</Code>}
    </>
  );
}
