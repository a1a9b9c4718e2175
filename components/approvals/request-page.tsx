"use client";

import { useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { inboxHref, requestHref, type Site } from "./look";
import { RequestView } from "./request-view";

const STEP = "flex h-6 items-center gap-0.5 text-muted hover:text-fg";

export function RequestPage({ site }: { site: Site }): ReactNode {
  const { ref } = useParams<{ ref: string }>();
  const waiting =
    useQuery(api.approvals.list.queryOptions({ input: { scope: "waiting" } })).data?.items ?? [];
  const others = waiting.filter((item) => item.ref !== ref);
  const next = others.find((item) => item.ref < ref) ?? others[0];
  return (
    <div className="mx-auto grid max-w-3xl grid-cols-1 gap-2 max-sm:-mt-2">
      <div className="-mx-1 flex justify-between">
        <Link href={inboxHref(site)} className={STEP}>
          <ChevronLeft />
          Approvals
        </Link>
        {next && (
          <Link href={requestHref(site, next.ref)} prefetch={false} className={STEP}>
            {others.length} more waiting
            <ChevronRight />
          </Link>
        )}
      </div>
      <RequestView site={site} reference={ref} heading="h1" />
    </div>
  );
}
