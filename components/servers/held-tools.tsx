"use client";

import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { Diff } from "@/components/drafts/diff";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { formatCount, plural } from "@/components/ui/format";
import type { HeldTool } from "@/lib/gateway/report";

/** The rest appear as these are accepted, so that nothing is accepted unseen. */
const SHOWN_AT_ONCE = 25;

export function HeldTools({ name, held }: { name: string; held: readonly HeldTool[] }): ReactNode {
  const isAdmin = useHasRole("admin");
  const accept = useMutation(
    api.apps.accept.mutationOptions({
      onSuccess: (_, { digests }) => toast.success(`Accepted ${plural(digests.length, "tool")}.`),
      onError: (error) => toast.error(error.message),
    }),
  );
  // A server can change a tool again while its difference is being read. That takes a click to show.
  const [read, setRead] = useState(() => new Set(held.map(({ digest }) => digest)));
  const known = held.filter(({ digest }) => read.has(digest));
  const shown = known.slice(0, SHOWN_AT_ONCE);
  const send = (tools: readonly HeldTool[]): void =>
    accept.mutate({ name, digests: tools.map(({ digest }) => digest) });

  return (
    <Card
      flush
      title={`${plural(held.length, "tool")} held back`}
      description="A model reads every word of a definition. Agents get these once an admin accepts them."
      actions={
        isAdmin &&
        shown.length > 1 && (
          <Button variant="primary" icon={Check} busy={accept.isPending} onClick={() => send(shown)}>
            Accept these {shown.length}
          </Button>
        )
      }
    >
      {shown.map((tool) => (
        <section key={tool.digest} className="overflow-hidden border-b last:rounded-b-lg last:border-0">
          <div className="flex min-h-11 flex-wrap items-center gap-2 px-4 py-1.5">
            <Code>{tool.name}</Code>
            <Badge tone={tool.before ? "accent" : "success"}>{tool.before ? "Changed" : "New"}</Badge>
            {isAdmin && (
              <Button
                size="sm"
                className="ml-auto"
                aria-label={`Accept ${tool.name}`}
                disabled={accept.isPending}
                onClick={() => send([tool])}
              >
                Accept
              </Button>
            )}
          </div>
          <Diff before={tool.before} after={tool.after} />
        </section>
      ))}
      {known.length > shown.length && (
        <p className="px-4 py-3 text-muted">
          {formatCount(known.length - shown.length)} more follow once these are accepted.
        </p>
      )}
      {held.length > known.length && (
        <Button
          variant="ghost"
          className="w-full"
          onClick={() => setRead(new Set(held.map(({ digest }) => digest)))}
        >
          Show {plural(held.length - known.length, "newer change")}
        </Button>
      )}
    </Card>
  );
}
