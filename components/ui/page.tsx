import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";

interface PageProps {
  title: ReactNode;
  description?: ReactNode;
  /** Sits beside the title, such as a state's badge. */
  status?: ReactNode;
  /** The list that a detail page belongs to. */
  back?: { href: string; label: string };
  actions?: ReactNode;
  children?: ReactNode;
}

/** A page's header, with its content stacked below. */
export function Page({ title, description, status, back, actions, children }: PageProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <header className="mb-1">
        {back && (
          <Link
            href={back.href}
            className="mb-1 -ml-1 inline-flex h-6 items-center gap-0.5 text-muted hover:text-fg"
          >
            <ChevronLeft />
            {back.label}
          </Link>
        )}
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2.5">
          <div className="flex min-w-0 flex-wrap items-center gap-x-2.5 gap-y-1 wrap-anywhere sm:flex-1 sm:basis-64">
            <h1 className="min-w-0 text-xl font-semibold tracking-tight">{title}</h1>
            {status}
          </div>
          {/* On a phone one action sits beside the title, and several go below the description. */}
          {actions && (
            <div className="flex flex-wrap items-center gap-2 empty:hidden max-sm:has-[>:nth-child(2)]:order-last">
              {actions}
            </div>
          )}
          {description && <p className="-mt-1.5 w-full text-muted wrap-anywhere sm:-mt-2.5">{description}</p>}
        </div>
      </header>
      {children}
    </div>
  );
}

/** The main content beside a narrow column of facts. They stack on a small screen. */
export function Split({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-4 xl:grid-cols-[minmax(0,1fr)_22rem]">
      <div className="flex min-w-0 flex-col gap-4">{children}</div>
      <div className="flex min-w-0 flex-col gap-4">{aside}</div>
    </div>
  );
}
