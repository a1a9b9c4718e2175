import Link from "next/link";
import { type ReactNode, useEffect, useRef } from "react";
import { cn } from "@/components/ui/cn";
import { RelativeTime } from "@/components/ui/time";
import { CommandText, VisibleText } from "@/components/ui/visible-text";
import type { InboxItem } from "@/lib/approvals/shapes";
import { actOf, requestHref, type Site, StageBadge } from "./look";
import { TimeLeft } from "./time-left";

interface InboxListProps {
  site: Site;
  items: readonly InboxItem[];
  selected?: string;
  /** Given where there is a reading pane. Without it, a row opens the request's own page. */
  onSelect?: (ref: string) => void;
}

function Row({
  site,
  item,
  selected,
  onSelect,
}: Omit<InboxListProps, "items"> & { item: InboxItem }): ReactNode {
  const { icon: Icon, label } = actOf(item);
  const current = item.ref === selected;
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (current) link.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (
    <Link
      ref={link}
      href={requestHref(site, item.ref)}
      prefetch={false}
      aria-current={current || undefined}
      onNavigate={(event) => {
        if (!onSelect) return;
        event.preventDefault();
        onSelect(item.ref);
      }}
      className="flex gap-2.5 border-l-2 border-transparent py-3 pr-3 pl-2.5 -outline-offset-2 hover:bg-subtle aria-[current]:border-accent aria-[current]:bg-accent-soft"
    >
      <Icon className="mt-0.5 text-muted" />
      <div className="grid min-w-0 flex-1 grid-cols-1 gap-0.5">
        <div className="flex items-center justify-between gap-2">
          <span className="truncate font-medium">
            <VisibleText>{label}</VisibleText>
          </span>
          {item.stage === "pending" ? <TimeLeft until={item.expiresAt} /> : <StageBadge stage={item.stage} />}
        </div>
        {item.summary && (
          <p
            className={cn("line-clamp-2 wrap-anywhere", item.kind === "tool_call" && "font-mono text-xs/4.5")}
          >
            <CommandText>{item.summary}</CommandText>
          </p>
        )}
        <p className="truncate text-xs text-muted">
          {item.user} · <RelativeTime at={item.createdAt} />
          {item.decidedBy && ` · decided by ${item.decidedBy}`}
          {item.stage === "pending" && !item.waitsForYou && " · waits for someone else"}
        </p>
      </div>
    </Link>
  );
}

export function InboxList({ items, ...rest }: InboxListProps): ReactNode {
  return (
    <ul aria-label="Requests" className="divide-y overflow-y-auto rounded-xl border bg-surface shadow-card">
      {items.map((item) => (
        <li key={item.ref}>
          <Row item={item} {...rest} />
        </li>
      ))}
    </ul>
  );
}
