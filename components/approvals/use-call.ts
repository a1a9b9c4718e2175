import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { client } from "@/components/api/client";
import type { CallView } from "@/lib/approvals/shapes";
import type { ShownCall } from "@/lib/approvals/shown";
import { isShortened, type Section, sectionsOf } from "./passages";

const RETRY_MS = 3000;
/** The bars at the foot of the screen, behind which nothing counts as seen. */
const COVERED_PX = 180;

/** A request's call, and whether all of it has been on the screen. */
export interface CallReading {
  query: UseQueryResult<CallView>;
  call?: ShownCall;
  sections: Section[];
  /** Attach it just after the last of the call. */
  end: RefObject<HTMLDivElement | null>;
  /** `measuring` lasts from drawing the call until the browser has said where its end lies. */
  seen: "measuring" | "part" | "whole";
  expand(): void;
  /** Expands the call, and then brings the next screenful of it into view. */
  showRest(): void;
}

export function useCall(ref: string): CallReading {
  const query = useQuery({
    // A call never changes and can be large, so it stays out of the group that live updates refetch.
    queryKey: ["approval-call", ref],
    queryFn: () => client.approvals.call({ ref }),
    staleTime: ({ state }) => (state.data?.state === "shown" ? "static" : 0),
    refetchInterval: ({ state }) => state.data?.state === "outOfReach" && RETRY_MS,
    gcTime: 0,
  });
  const call = query.data && "call" in query.data ? query.data.call : undefined;
  const [whole, setWhole] = useState(false);
  const sections = useMemo(() => sectionsOf(call?.parts ?? [], whole), [call, whole]);
  const shortened = sections.some(isShortened) || sections.length < (call?.parts.length ?? 0);

  const end = useRef<HTMLDivElement>(null);
  const [measured, setMeasured] = useState<Section[]>();
  const [reached, setReached] = useState<Section[]>();
  useEffect(() => {
    if (!end.current) return;
    // The margin above counts an end that was scrolled past as seen.
    const rootMargin = `10000000px 0px -${COVERED_PX}px 0px`;
    const observer = new IntersectionObserver(
      (entries) => {
        setMeasured(sections);
        if (entries.some((entry) => entry.isIntersecting)) setReached(sections);
      },
      { rootMargin },
    );
    observer.observe(end.current);
    return () => observer.disconnect();
  }, [sections]);

  return {
    query,
    call,
    sections,
    end,
    seen: measured !== sections ? "measuring" : shortened || reached !== sections ? "part" : "whole",
    expand: () => setWhole(true),
    showRest() {
      if (shortened) setWhole(true);
      else scrollBy({ top: Math.max(100, innerHeight - COVERED_PX - 60), behavior: "smooth" });
    },
  };
}
