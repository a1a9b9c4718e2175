"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button";

export interface Paging {
  /** Where the open page starts. Undefined on the first page. */
  cursor: string | undefined;
  page: number;
  forward(cursor: string): void;
  back(): void;
}

/** Remembers the cursors that led to the open page, and starts over when the filters change. */
export function usePaging(filters?: unknown): Paging {
  const key = JSON.stringify(filters);
  const [trail, setTrail] = useState<{ key: string; cursors: string[] }>({ key, cursors: [] });
  if (trail.key !== key) setTrail({ key, cursors: [] });
  const cursors = trail.key === key ? trail.cursors : [];
  return {
    cursor: cursors.at(-1),
    page: cursors.length + 1,
    forward: (cursor) => {
      // While the next page loads, the old one still offers its cursor.
      if (cursor !== cursors.at(-1)) setTrail({ key, cursors: [...cursors, cursor] });
    },
    back: () => setTrail({ key, cursors: cursors.slice(0, -1) }),
  };
}

export function Pager({ paging, next }: { paging: Paging; next: string | null | undefined }): ReactNode {
  if (paging.page === 1 && !next) return null;
  return (
    <div className="flex items-center gap-2 in-data-card:border-t in-data-card:px-4 in-data-card:py-2">
      <span className="mr-auto text-xs text-muted">Page {paging.page}</span>
      <Button size="sm" icon={ChevronLeft} disabled={paging.page === 1} onClick={paging.back}>
        Previous
      </Button>
      <Button size="sm" disabled={!next} onClick={() => next && paging.forward(next)}>
        Next
        <ChevronRight />
      </Button>
    </div>
  );
}
