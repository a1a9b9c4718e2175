import {
  Ban,
  Check,
  CircleDashed,
  CircleHelp,
  Clock,
  Hourglass,
  type LucideIcon,
  Play,
  SkipForward,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { StepState } from "@/lib/flows/states";

export const LOOKS: Record<StepState, { label: string; tone: Tone; icon: LucideIcon }> = {
  running: { label: "Running", tone: "accent", icon: Play },
  waiting: { label: "Waiting", tone: "warning", icon: Hourglass },
  unknown: { label: "Outcome unknown", tone: "warning", icon: CircleHelp },
  succeeded: { label: "Succeeded", tone: "success", icon: Check },
  failed: { label: "Failed", tone: "danger", icon: X },
  denied: { label: "Denied", tone: "danger", icon: X },
  expired: { label: "Expired", tone: "neutral", icon: Clock },
  cancelled: { label: "Cancelled", tone: "neutral", icon: Ban },
  skipped: { label: "Skipped", tone: "neutral", icon: SkipForward },
  not_reached: { label: "Not reached", tone: "neutral", icon: CircleDashed },
};

export function StateBadge({ state }: { state: StepState }): ReactNode {
  return (
    <Badge tone={LOOKS[state].tone} dot>
      {LOOKS[state].label}
    </Badge>
  );
}
