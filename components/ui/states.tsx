"use client";

import { CircleAlert, Inbox, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { hasCode, messageOf } from "@/lib/base/errors";
import { Button } from "./button";
import { Callout } from "./callout";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What would fill this place, and how to get there. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon = Inbox, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 rounded-lg border bg-surface px-6 py-14 text-center in-data-card:border-0 in-data-card:py-8">
      <span className="mb-2 grid size-10 place-items-center rounded-lg bg-subtle text-muted">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      {children && <div className="max-w-md text-pretty text-muted wrap-anywhere">{children}</div>}
      {action && <div className="mt-3 max-w-full text-left">{action}</div>}
    </div>
  );
}

export function Loading({ rows = 4 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-busy aria-label="Loading" className="grid gap-2 in-data-card:p-2">
      {Array.from({ length: rows }, (_, row) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the bars are all alike
        <div key={row} className="h-9 rounded-md bg-line/60 motion-safe:animate-pulse" />
      ))}
    </div>
  );
}

/** The part of React Query's result that a page's state depends on. */
export interface Query<Data> {
  data: Data | undefined;
  error: unknown;
  refetch: () => unknown;
}

interface QueryStateProps<Data> {
  query: Query<Data>;
  /** Shown in place of the children when the data is an empty array or has no `items`. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

function isEmpty(data: unknown): boolean {
  const items = typeof data === "object" && data !== null && "items" in data ? data.items : data;
  return Array.isArray(items) && items.length === 0;
}

/** Draws a query as loading, failed, empty or loaded. Data that could not be refreshed stays, with a warning. */
export function QueryState<Data>({ query, empty, children }: QueryStateProps<Data>): ReactNode {
  const { data, error } = query;
  const retry = <Button onClick={() => query.refetch()}>Try again</Button>;
  if (data === undefined) {
    if (!error) return <Loading />;
    if (hasCode(error, "NOT_FOUND")) {
      return (
        <EmptyState icon={SearchX} title="Not found">
          <p role="alert">{messageOf(error)}</p>
        </EmptyState>
      );
    }
    return (
      <EmptyState icon={CircleAlert} title="This could not be loaded" action={retry}>
        <p role="alert">{messageOf(error)}</p>
      </EmptyState>
    );
  }
  return (
    <>
      {Boolean(error) && (
        <Callout tone="warning" title="This may be out of date" action={retry}>
          {messageOf(error)}
        </Callout>
      )}
      {empty && isEmpty(data) ? empty : children(data)}
    </>
  );
}
