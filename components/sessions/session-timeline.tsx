"use client";

import { History } from "lucide-react";
import type { ReactNode } from "react";
import { lookOf } from "@/components/audit/labels";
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

function noteOn({ kind, effect, reason, rule, user }: AuditRow, owner: string): string | null {
  if (kind === "decision") return effect === "deny" ? reason : rule;
  return [user && user !== owner && `by ${user}`, reason].filter(Boolean).join(": ");
}

function Entry({ record, owner }: { record: AuditRow; owner: string }): ReactNode {
  const open = useOpenRecord();
  const look = lookOf(record);
  const note = noteOn(record, owner);
  return (
    <TimelineItem
      icon={look.icon}
      tone={look.tone}
      aside={formatTimestamp(record.at)}
      title={
        <button type="button" className="text-left hover:underline" onClick={() => open(record.id)}>
          <span className="mr-2 font-medium">{look.label}</span>
          {record.target && record.target !== record.session && (
            <Code className="text-muted">{record.target}</Code>
          )}
        </button>
      }
    >
      {record.kind === "decision" && record.summary && <Code>{record.summary}</Code>}
      {note && (
        <p className="text-xs text-muted">
          <VisibleText>{note}</VisibleText>
        </p>
      )}
    </TimelineItem>
  );
}

export function SessionTimeline({ session, owner }: { session: string; owner: string }): ReactNode {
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
                <Entry key={record.id} record={record} owner={owner} />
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
