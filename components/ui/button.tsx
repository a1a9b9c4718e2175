import { cva, type VariantProps } from "class-variance-authority";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

const button = cva(
  "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-55",
  {
    variants: {
      variant: {
        primary: "bg-accent-solid text-white shadow-card hover:brightness-95",
        secondary: "border border-line-strong bg-surface text-fg shadow-card hover:bg-subtle",
        ghost: "text-muted hover:bg-subtle hover:text-fg",
        success: "bg-success-solid text-white shadow-card hover:brightness-95",
        danger: "bg-danger-solid text-white shadow-card hover:brightness-95",
      },
      size: {
        sm: "h-7 px-2 text-xs max-sm:h-8",
        md: "h-8 px-3 max-sm:h-10",
        lg: "h-10 px-4 text-[0.875rem] max-sm:h-12",
      },
    },
    defaultVariants: { variant: "secondary", size: "md" },
  },
);

interface Look extends VariantProps<typeof button> {
  icon?: LucideIcon;
}

interface ButtonProps extends ComponentProps<"button">, Look {
  /** Shows a spinner and takes no further press. */
  busy?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon: Icon, busy, disabled, className, children, ...rest } = props;
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={cn(button({ variant, size }), className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink(props: ComponentProps<typeof Link> & Look): ReactNode {
  const { variant, size, icon: Icon, className, children, ...rest } = props;
  return (
    <Link className={cn(button({ variant, size }), className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      title={label}
      className={cn("aspect-square px-0", className)}
      {...rest}
    />
  );
}

/** A link inside a sentence or a table cell. */
export function TextLink({ className, ...rest }: ComponentProps<typeof Link>): ReactNode {
  return (
    <Link
      prefetch={false}
      className={cn(
        "text-accent underline decoration-accent/30 underline-offset-2 hover:decoration-accent",
        className,
      )}
      {...rest}
    />
  );
}
