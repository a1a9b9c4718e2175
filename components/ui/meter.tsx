import type { ReactNode } from "react";
import { cn } from "./cn";
import { FILL, type Tone } from "./tone";

interface MeterProps {
  value: number;
  max: number;
  tone?: Tone;
  className?: string;
}

/** A thin bar. It only illustrates: put the figure in text beside it. */
export function Meter({ value, max, tone = "accent", className }: MeterProps): ReactNode {
  const share = max > 0 ? Math.min(value / max, 1) : 0;
  return (
    <div aria-hidden className={cn("h-1.5 min-w-16 overflow-hidden rounded-full bg-line", className)}>
      <div className={cn("h-full rounded-full", FILL[tone])} style={{ width: `${share * 100}%` }} />
    </div>
  );
}
