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
        <div className="flex flex-wrap items-start gap-x-6 gap-y-3">
          <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
            <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
              <h1 className="min-w-0 text-xl font-semibold tracking-tight">{title}</h1>
              {status}
            </div>
            {description && <p className="mt-0.5 max-w-3xl text-muted">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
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
