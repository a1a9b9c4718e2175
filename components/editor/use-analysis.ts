import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, client, type Output } from "@/components/api/client";
import type { Content, Review } from "@/lib/drafts/schemas";
import { isError } from "@/lib/yaml/problem";

const TYPING_PAUSE_MS = 250;

/** What the server makes of one state of the editor. */
export interface Analysis extends Output<typeof client.policy.outline> {
  content: Content;
  review: Review;
}

export interface Analyses {
  latest?: Analysis;
  /** The latest without an error, which the panels keep showing while a line is half typed. */
  valid?: Analysis;
  /** `latest` is of the text as it is now. */
  isCurrent: boolean;
  error: Error | null;
}

export function useAnalysis({ text, removals, bases }: Content): Analyses {
  const [settled, setSettled] = useState({ text, removals, bases });
  useEffect(() => {
    const pause = setTimeout(() => setSettled({ text, removals, bases }), TYPING_PAUSE_MS);
    return () => clearTimeout(pause);
  }, [text, removals, bases]);

  const { data, error } = useQuery({
    queryKey: api.drafts.check.queryKey({ input: settled }) as readonly unknown[],
    async queryFn({ signal }): Promise<Analysis> {
      const [review, outline] = await Promise.all([
        client.drafts.check(settled, { signal }),
        client.policy.outline(settled, { signal }),
      ]);
      return { ...outline, content: settled, review };
    },
    gcTime: 0,
  });

  const [kept, setKept] = useState<Pick<Analyses, "latest" | "valid">>({});
  if (data && data !== kept.latest)
    setKept({ latest: data, valid: data.review.problems.some(isError) ? kept.valid : data });
  return { ...kept, isCurrent: kept.latest?.content.text === text, error };
}
