"use client";

import { type ReactNode, useSyncExternalStore } from "react";
import { formatDateTime, formatDuration, formatRelative, type Moment } from "./format";

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

/** One timer serves every clock on the page. */
function onTick(listener: () => void): () => void {
  listeners.add(listener);
  timer ??= setInterval(() => {
    for (const notify of listeners) notify();
  }, 1000);
  return () => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}

/** Works a value out of the time each second, and renders again only when that value changes. */
export function useClock<Value extends string | number | boolean>(read: (now: number) => Value): Value {
  const snapshot = (): Value => read(Math.floor(Date.now() / 1000) * 1000);
  return useSyncExternalStore(onTick, snapshot, snapshot);
}

function Time({ at, children }: { at: Moment; children: string }): ReactNode {
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={formatDateTime(at)}
      className="whitespace-nowrap tabular-nums"
    >
      {children}
    </time>
  );
}

export function RelativeTime({ at }: { at: Moment }): ReactNode {
  return <Time at={at}>{useClock((now) => formatRelative(at, now))}</Time>;
}

export function DateTime({ at }: { at: Moment }): ReactNode {
  return <Time at={at}>{formatDateTime(at)}</Time>;
}

/** The time left, such as "4m 12s". It stops at "0s". */
export function Countdown({ until }: { until: Moment }): ReactNode {
  return (
    <Time at={until}>{useClock((now) => formatDuration((new Date(until).getTime() - now) / 1000))}</Time>
  );
}
