"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import type { PlotProps } from "./chart-plot";
import { cn } from "./cn";
import { FILL } from "./tone";

// The chart library is the console's largest, so it loads after the page has drawn.
const Plot = dynamic(() => import("./chart-plot"), { ssr: false });

/** Stacked bars or areas over time, with a legend. */
export function TimeChart({ className, ...plot }: PlotProps & { className?: string }): ReactNode {
  return (
    <figure aria-label={plot.label} className="flex min-w-0 flex-col gap-2">
      <div className={cn("h-52 text-xs", className)}>
        <Plot {...plot} />
      </div>
      {plot.series.length > 1 && (
        <figcaption className="flex flex-wrap justify-center gap-x-4 text-xs text-muted">
          {plot.series.map(({ key, label, tone }) => (
            <span key={key} className="flex items-center gap-1.5">
              <span className={cn("size-2 rounded-xs", FILL[tone])} />
              {label}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}
