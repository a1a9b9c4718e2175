import { Timer } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Countdown, useClock } from "@/components/ui/time";
import type { Tone } from "@/components/ui/tone";

/** A hold with seconds to go should stand out from a ticket with a day. */
function toneOf(secondsLeft: number): Tone {
  if (secondsLeft < 20) return "danger";
  return secondsLeft < 15 * 60 ? "warning" : "neutral";
}

export function TimeLeft({ until }: { until: Date }): ReactNode {
  const tone = useClock((now) => toneOf((until.getTime() - now) / 1000));
  return (
    <Badge tone={tone}>
      <Timer />
      <span>
        <Countdown until={until} /> left
      </span>
    </Badge>
  );
}
