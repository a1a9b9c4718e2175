"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { Bot, Lock, MessageSquareOff, User } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { formatTimestamp, plural } from "@/components/ui/format";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Timeline, TimelineItem } from "@/components/ui/timeline";
import { VisibleText } from "@/components/ui/visible-text";

const SPEAKERS = {
  person: { title: "Prompt", icon: User, tone: "accent" },
  agent: { title: "Response", icon: Bot, tone: "neutral" },
} as const;

function Turns({ id }: { id: string }): ReactNode {
  const transcript = useInfiniteQuery(
    api.sessions.transcript.infiniteOptions({
      input: (cursor: string | undefined) => ({ id, cursor }),
      initialPageParam: undefined,
      getNextPageParam: (page) => page.nextCursor,
      // Each read is audited, so the page never reads again by itself, and keeps nothing once it is left.
      staleTime: "static",
      gcTime: 0,
    }),
  );
  return (
    <QueryState query={transcript}>
      {({ pages }) => (
        <Card>
          <Timeline label="Transcript">
            {pages
              .flatMap((page) => page.items)
              .map((turn) => (
                <TimelineItem key={turn.id} {...SPEAKERS[turn.speaker]} aside={formatTimestamp(turn.at)}>
                  <p className="border-l-2 pl-3 whitespace-pre-wrap">
                    <VisibleText>{turn.text}</VisibleText>
                  </p>
                </TimelineItem>
              ))}
          </Timeline>
          {transcript.hasNextPage && (
            <Button
              className="self-center"
              busy={transcript.isFetching}
              onClick={() => transcript.fetchNextPage()}
            >
              Read on
            </Button>
          )}
        </Card>
      )}
    </QueryState>
  );
}

export function Transcript({ id, turns }: { id: string; turns: number }): ReactNode {
  const [asked, setAsked] = useState(false);
  const isAdmin = useHasRole("admin");
  if (asked) return <Turns id={id} />;
  if (turns === 0) {
    return (
      <EmptyState icon={MessageSquareOff} title="Nothing was recorded">
        Prompts and responses are kept only where a policy set turns on capture.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={Lock}
      title={`${plural(turns, "turn")} recorded`}
      action={isAdmin && <Button onClick={() => setAsked(true)}>Read the transcript</Button>}
    >
      Only admins read transcripts, and each read is audited.
    </EmptyState>
  );
}
