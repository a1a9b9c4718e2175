import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import type { Tone } from "@/components/ui/tone";
import { keyOf } from "@/lib/drafts/keys";
import type { ChangeView } from "@/lib/drafts/schemas";
import { Diff } from "./diff";

const ACTIONS: Record<ChangeView["action"], { label: string; tone: Tone }> = {
  create: { label: "New", tone: "success" },
  update: { label: "Changed", tone: "accent" },
  remove: { label: "Removed", tone: "danger" },
};

interface ChangeCardProps {
  change: ChangeView;
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}

export function ChangeCard({ change, title, description, actions }: ChangeCardProps): ReactNode {
  const { label, tone } = ACTIONS[change.action];
  return (
    <Card
      flush
      title={title ?? keyOf(change)}
      description={description}
      actions={
        <>
          {actions}
          <Badge tone={tone}>{label}</Badge>
        </>
      }
    >
      <Diff before={change.before} after={change.after} />
    </Card>
  );
}

export function Changes({ changes }: { changes: readonly ChangeView[] }): ReactNode {
  return changes.map((change) => <ChangeCard key={keyOf(change)} change={change} />);
}
