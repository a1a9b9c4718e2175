"use client";

import { useQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { CodeBlock } from "@/components/ui/code";
import { formatTimestamp } from "@/components/ui/format";
import { EmptyState, QueryState } from "@/components/ui/states";

const REFRESH_MS = 3000;

export function Logs({ name }: { name: string }): ReactNode {
  const logs = useQuery(api.apps.logs.queryOptions({ input: { name }, refetchInterval: REFRESH_MS }));
  const none = (
    <EmptyState icon={ScrollText} title="Nothing logged yet">
      What the server writes to standard error appears here, with its secrets taken out.
    </EmptyState>
  );
  return (
    <QueryState query={logs} empty={none}>
      {(lines) => (
        <CodeBlock
          label="Latest output on this replica, newest first"
          scroll
          code={lines
            .toReversed()
            .map(({ at, user, text }) => `${formatTimestamp(at)}  ${user ? `${user}: ` : ""}${text}`)
            .join("\n")}
        />
      )}
    </QueryState>
  );
}
