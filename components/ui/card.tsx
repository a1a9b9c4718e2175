import type { ReactNode } from "react";
import { cn } from "./cn";

const PANEL = "min-w-0 rounded-lg border bg-surface shadow-card";

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** The content runs to the edges, as a table or a list should. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, className, children }: CardProps): ReactNode {
  return (
    <section data-card className={cn(PANEL, flush && "overflow-hidden", className)}>
      {title && (
        <div
          className={cn(
            "flex flex-wrap items-center gap-x-4 gap-y-2 px-4 pt-3.5",
            description && "items-start",
            flush && "border-b pb-3",
          )}
        >
          <div className={cn("min-w-0 flex-1 wrap-anywhere", description ? "basis-52" : "basis-28")}>
            <h2 className="font-semibold">{title}</h2>
            {description && <p className="text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={cn(!flush && "flex flex-col gap-3 p-4")}>{children}</div>
    </section>
  );
}

/** One headline figure. */
export function Stat({
  label,
  value,
  hint,
}: {
  label: string;
  value: ReactNode;
  hint?: ReactNode;
}): ReactNode {
  return (
    <div className={cn(PANEL, "px-4 py-3")}>
      <p className="text-muted">{label}</p>
      <p className="text-2xl font-semibold tracking-tight tabular-nums">{value}</p>
      {hint && <p className="mt-0.5 text-xs text-muted">{hint}</p>}
    </div>
  );
}
