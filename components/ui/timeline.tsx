import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { TINT, type Tone } from "./tone";

export function Timeline({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return <ol aria-label={label}>{children}</ol>;
}

interface TimelineItemProps {
  icon: LucideIcon;
  tone?: Tone;
  title: ReactNode;
  /** At the end of the title's line, usually the time. */
  aside?: ReactNode;
  children?: ReactNode;
}

export function TimelineItem({
  icon: Icon,
  tone = "neutral",
  title,
  aside,
  children,
}: TimelineItemProps): ReactNode {
  return (
    <li className="group relative flex gap-3 pb-4 last:pb-0">
      <span className="absolute top-6 bottom-0 left-3 border-l group-last:hidden" />
      <span className={cn("grid size-6 shrink-0 place-items-center rounded-full", TINT[tone])}>
        <Icon className="size-3.5" />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-1 pt-0.5 wrap-anywhere">
        <div className="flex items-baseline justify-between gap-3">
          <div className="min-w-0">{title}</div>
          {aside && <div className="shrink-0 text-xs text-muted">{aside}</div>}
        </div>
        {children}
      </div>
    </li>
  );
}
