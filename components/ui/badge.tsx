import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { TINT, type Tone } from "./tone";

interface BadgeProps extends ComponentProps<"span"> {
  tone?: Tone;
  /** Marks a state, as opposed to a label. */
  dot?: boolean;
}

export function Badge({ tone = "neutral", dot, className, children, ...rest }: BadgeProps): ReactNode {
  return (
    <span
      className={cn(
        "inline-flex h-5 w-fit shrink-0 items-center gap-1.5 rounded-md px-1.5 align-middle font-sans text-xs font-medium whitespace-nowrap [&>svg]:size-3",
        TINT[tone],
        className,
      )}
      {...rest}
    >
      {dot && <span className="size-1.5 rounded-full bg-current" />}
      {children}
    </span>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="inline-flex h-4.5 min-w-4.5 items-center justify-center rounded border border-current/25 px-1 font-sans text-[0.6875rem] font-medium">
      {children}
    </kbd>
  );
}
