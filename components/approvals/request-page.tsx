"use client";

import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { inboxHref, type Site } from "./look";
import { RequestView } from "./request-view";

export function RequestPage({ site }: { site: Site }): ReactNode {
  const { ref } = useParams<{ ref: string }>();
  return (
    <div className="mx-auto grid max-w-3xl grid-cols-1 gap-2 max-sm:-mt-2">
      <Link
        href={inboxHref(site)}
        className="-ml-1 flex h-6 w-fit items-center gap-0.5 text-muted hover:text-fg"
      >
        <ChevronLeft />
        Approvals
      </Link>
      <RequestView site={site} reference={ref} heading="h1" />
    </div>
  );
}
