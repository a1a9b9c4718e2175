"use client";

import { useQuery } from "@tanstack/react-query";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { FIRST_HOLD_HREF } from "@/components/drafts/links";
import { EnrolCommands } from "@/components/machines/machine-table";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { Code } from "@/components/ui/code";
import type { FirstRun } from "@/lib/reports/first-run";

interface Step {
  key: keyof FirstRun;
  title: string;
  how: ReactNode;
}

const STEPS: readonly Step[] = [
  {
    key: "connected",
    title: "Connect an agent",
    how: (
      <>
        <p>
          On the server's own machine, <Code>straza setup</Code> does it all. Elsewhere, run:
        </p>
        <EnrolCommands />
      </>
    ),
  },
  {
    key: "decided",
    title: "See a call decided",
    how: <p>Start the agent and ask it to run any command. The decision appears here and in the audit.</p>,
  },
  {
    key: "gated",
    title: "Hold a risky call for a person",
    how: (
      <>
        <p>
          Publish a rule that asks first. The editor starts with one for <Code>git push</Code>.
        </p>
        <ButtonLink href={FIRST_HOLD_HREF} variant="primary" className="self-start">
          Write a policy
        </ButtonLink>
      </>
    ),
  },
  {
    key: "approved",
    title: "Approve your first call",
    how: (
      <>
        <p>Ask the agent to make that call. It waits in the inbox, and runs once when you approve it.</p>
        <ButtonLink href="/console/approvals" variant="primary" className="self-start">
          Open the inbox
        </ButtonLink>
      </>
    ),
  },
];

const REFRESH_MS = 3000;

/** Leaves the page once an approved call has run. */
export function FirstRunChecklist(): ReactNode {
  const { data: done } = useQuery(
    api.overview.firstRun.queryOptions({
      refetchInterval: ({ state }) => !state.data?.approved && REFRESH_MS,
    }),
  );
  if (!done || done.approved) return null;
  const next = STEPS.find(({ key }) => !done[key]);
  return (
    <Card
      title="Get to your first approved call"
      description={`${STEPS.filter(({ key }) => done[key]).length} of ${STEPS.length} steps done`}
      flush
    >
      <ol className="divide-y">
        {STEPS.map((step, position) => (
          <li key={step.key} className="flex gap-3 px-4 py-2.5">
            <span
              className={cn(
                "grid size-5 shrink-0 place-items-center rounded-full bg-subtle text-xs font-medium text-muted",
                step === next && "bg-accent-solid text-white",
                done[step.key] && "bg-success-soft text-success",
              )}
            >
              {done[step.key] ? (
                <Check role="img" aria-hidden={false} aria-label="Done" className="size-3.5" />
              ) : (
                position + 1
              )}
            </span>
            <div className="flex max-w-xl min-w-0 grow flex-col gap-2 [&>p]:text-muted">
              <h3 className={cn("font-medium", step !== next && "text-muted")}>{step.title}</h3>
              {step === next && step.how}
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
