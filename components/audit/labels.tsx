import { Check, Hourglass, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import { documentHref } from "@/components/drafts/links";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import type { Tone } from "@/components/ui/tone";
import { VisibleText } from "@/components/ui/visible-text";
import type { AuditRow } from "@/lib/reports/audit-records";

interface EffectLook {
  value: "allow" | "hold" | "deny";
  label: string;
  tone: Tone;
  icon: LucideIcon;
}

export const EFFECT_LOOKS: readonly EffectLook[] = [
  { value: "allow", label: "Allowed", tone: "success", icon: Check },
  { value: "hold", label: "Held", tone: "warning", icon: Hourglass },
  { value: "deny", label: "Denied", tone: "danger", icon: X },
];

export function effectLookOf({ kind, effect }: AuditRow): EffectLook | undefined {
  return kind === "decision" ? EFFECT_LOOKS.find(({ value }) => value === effect) : undefined;
}

export const auditHref = (filters: Record<string, string>): string =>
  `/console/audit?${new URLSearchParams(filters)}`;

/** The policy set of a rule that is named as `<set>/<rule>`. */
export const ruleHref = (rule: string): string =>
  documentHref("PolicySet", encodeURIComponent(rule.split("/")[0] ?? ""));

export function EventBadge({ record }: { record: AuditRow }): ReactNode {
  const look = effectLookOf(record);
  return (
    <Badge tone={look?.tone} dot={look !== undefined}>
      {look?.label ?? <VisibleText>{record.kind}</VisibleText>}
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
