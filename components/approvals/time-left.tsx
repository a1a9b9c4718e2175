import { Timer } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Countdown, useClock } from "@/components/ui/time";

const URGENT_MS = 20_000;

export function TimeLeft({ until }: { until: Date }): ReactNode {
  const urgent = useClock((now) => until.getTime() - now < URGENT_MS);
  return (
    <Badge tone={urgent ? "danger" : "warning"}>
      <Timer />
      <span>
        <Countdown until={until} /> left
      </span>
    </Badge>
  );
}
