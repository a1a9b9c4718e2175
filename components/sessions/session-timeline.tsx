"use client";

import { Dot, History } from "lucide-react";
import type { ReactNode } from "react";
import { effectLookOf } from "@/components/audit/labels";
import { OlderRecords } from "@/components/audit/older-records";
import { RecordSheet, useOpenRecord } from "@/components/audit/record-sheet";
import { useAuditSearch } from "@/components/audit/use-audit-search";
import { Card } from "@/components/ui/card";
import { Code } from "@/components/ui/code";
import { formatTimestamp } from "@/components/ui/format";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Timeline, TimelineItem } from "@/components/ui/timeline";
import { VisibleText } from "@/components/ui/visible-text";
import type { AuditRow } from "@/lib/reports/audit-records";

function Entry({ record }: { record: AuditRow }): ReactNode {
  const open = useOpenRecord();
  const look = effectLookOf(record);
  const decided = record.effect === "deny" ? record.reason : record.rule;
  const note = look
    ? decided
    : [record.user && `by ${record.user}`, record.reason].filter(Boolean).join(": ");
  return (
    <TimelineItem
      icon={look?.icon ?? Dot}
      tone={look?.tone}
      aside={formatTimestamp(record.at)}
      title={
        <button type="button" className="text-left hover:underline" onClick={() => open(record.id)}>
          <span className="mr-2 font-medium">{look?.label ?? record.kind}</span>
          {look && record.target && <Code className="text-muted">{record.target}</Code>}
        </button>
      }
    >
      {look && record.summary && <Code>{record.summary}</Code>}
      {note && (
        <p className="text-xs text-muted">
          <VisibleText>{note}</VisibleText>
        </p>
      )}
    </TimelineItem>
  );
}

export function SessionTimeline({ session }: { session: string }): ReactNode {
  const search = useAuditSearch({ session });
  const empty = (
    <EmptyState icon={History} title="Nothing yet">
      Each call appears here once it reaches the audit.
    </EmptyState>
  );
  return (
    <>
      <QueryState query={search.query} empty={empty}>
        {(records) => (
          <Card>
            <Timeline label="What the session did, newest first">
              {records.map((record) => (
                <Entry key={record.id} record={record} />
              ))}
            </Timeline>
          </Card>
        )}
      </QueryState>
      <OlderRecords search={search} />
      <RecordSheet />
    </>
  );
}
