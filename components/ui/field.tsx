"use client";

import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { cn } from "./cn";

/** Ties the control inside a Field to that field's label and message. */
const ControlProps = createContext<{ id?: string; "aria-describedby"?: string; "aria-invalid"?: boolean }>(
  {},
);

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  className?: string;
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const message = error ?? hint;
  const messageId = message ? `${id}-message` : undefined;
  return (
    <div className={cn("grid content-start gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <ControlProps value={{ id, "aria-describedby": messageId, "aria-invalid": error !== undefined }}>
        {children}
      </ControlProps>
      {message && (
        <p id={messageId} className={cn("text-xs", error ? "text-danger" : "text-muted")}>
          {message}
        </p>
      )}
    </div>
  );
}

// Phones zoom into a control whose text is smaller than 16 px.
const CONTROL =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-fg shadow-card placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-55 aria-invalid:border-danger max-sm:text-base";
const ONE_LINE = "h-8 max-sm:h-10";

export function Input({ className, ...rest }: ComponentProps<"input">): ReactNode {
  return <input className={cn(CONTROL, ONE_LINE, className)} {...use(ControlProps)} {...rest} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} className={cn(CONTROL, "py-1.5", className)} {...use(ControlProps)} {...rest} />;
}

/** The browser's own select, which is the best one on a phone. Its children are `<option>`s. */
export function Select({ className, ...rest }: ComponentProps<"select">): ReactNode {
  return (
    <span className={cn("relative block", className)}>
      <select className={cn(CONTROL, ONE_LINE, "appearance-none pr-8")} {...use(ControlProps)} {...rest} />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-muted" />
    </span>
  );
}

interface CheckboxProps extends Omit<ComponentProps<"input">, "type"> {
  label: ReactNode;
  hint?: ReactNode;
}

export function Checkbox({ label, hint, className, ...rest }: CheckboxProps): ReactNode {
  return (
    <label className={cn("flex items-start gap-2 py-0.5", className)}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-accent-solid" {...rest} />
      <span className="min-w-0">
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}
