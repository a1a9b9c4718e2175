import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { AppSummary } from "@/lib/gateway/report";

const LOOKS: Record<AppSummary["health"], { label: string; tone: Tone }> = {
  healthy: { label: "Healthy", tone: "success" },
  failing: { label: "Failing", tone: "danger" },
  idle: { label: "Idle", tone: "neutral" },
  unreached: { label: "Never reached", tone: "warning" },
};

export function HealthBadge({ health }: Pick<AppSummary, "health">): ReactNode {
  return (
    <Badge tone={LOOKS[health].tone} dot>
      {LOOKS[health].label}
    </Badge>
  );
}
