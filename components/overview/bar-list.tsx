import Link from "next/link";
import type { ReactNode } from "react";
import { formatCount } from "@/components/ui/format";
import { Meter } from "@/components/ui/meter";
import type { Tone } from "@/components/ui/tone";

export interface BarRow {
  label: string;
  count: number;
  href?: string;
}

interface BarListProps {
  rows: readonly BarRow[];
  tone: Tone;
  /** Shown when nothing was counted. */
  empty: string;
}

export function BarList({ rows, tone, empty }: BarListProps): ReactNode {
  const most = Math.max(0, ...rows.map(({ count }) => count));
  if (most === 0) return <p className="py-8 text-center text-muted">{empty}</p>;
  return (
    <ul className="grid grid-cols-[minmax(0,1fr)_4rem_auto] items-center gap-x-3 gap-y-2 sm:grid-cols-[minmax(0,3fr)_minmax(4rem,2fr)_auto]">
      {rows.map(({ label, count, href }) => (
        <li key={label} className="col-span-3 grid grid-cols-subgrid items-center">
          {href ? (
            <Link href={href} prefetch={false} title={label} className="truncate hover:underline">
              {label}
            </Link>
          ) : (
            <span className="truncate">{label}</span>
          )}
          <Meter value={count} max={most} tone={tone} />
          <span className="min-w-5 text-right tabular-nums">{formatCount(count)}</span>
        </li>
      ))}
    </ul>
  );
}
