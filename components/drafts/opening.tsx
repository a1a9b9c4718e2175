import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";
import { type Query, QueryState } from "@/components/ui/states";

/** A page's header while its data loads or fails, and then the page. */
export function Opening<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return (
    <Page title="Draft" back={{ href: "/console/drafts", label: "Drafts" }}>
      <QueryState query={query}>{() => null}</QueryState>
    </Page>
  );
}
