import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { Changes } from "@/components/drafts/changes";
import { Replay } from "@/components/drafts/replay";
import { RiskList } from "@/components/drafts/risks";
import { TestResults } from "@/components/drafts/test-results";
import { RuleList } from "@/components/policies/rule-list";
import { Simulator } from "@/components/policies/simulator";
import { Card } from "@/components/ui/card";
import { EmptyState, Loading } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import type { Analyses } from "./use-analysis";

/** What the text means, beside the text. */
export function Panels({
  analyses: { latest, valid },
  onPickRule,
}: {
  analyses: Analyses;
  onPickRule(set: string, id: string): void;
}): ReactNode {
  if (!latest) return <Loading />;
  if (!valid)
    return <EmptyState title="The text has errors">Fix them to see what it would change.</EmptyState>;
  const { content, review, sets } = valid;
  const rules = {
    value: "rules",
    label: "Rules",
    content: sets.map((set) => (
      <RuleList key={set.name} set={set} onPick={(id) => onPickRule(set.name, id)} />
    )),
  };
  const changes = {
    value: "changes",
    label: "Changes",
    count: review.changes.length,
    content:
      review.changes.length === 0 ? (
        <EmptyState icon={FileDiff} title="Nothing differs from what is live">
          Your edits will show here.
        </EmptyState>
      ) : (
        <>
          {review.risks.length > 0 && (
            <Card title="Risks" description="Whoever publishes accepts each one.">
              <RiskList risks={review.risks} />
            </Card>
          )}
          <Changes changes={review.changes} />
        </>
      ),
  };
  return (
    <div className="flex min-w-0 flex-col gap-4">
      <Tabs
        label="About the draft"
        tabs={[
          ...(sets.length > 0 ? [rules] : []),
          changes,
          { value: "simulate", label: "Simulate", content: <Simulator content={content} /> },
          {
            value: "tests",
            label: "Tests",
            count: review.tests.length || undefined,
            content: <TestResults tests={review.tests} />,
          },
          { value: "replay", label: "Replay", content: <Replay content={content} /> },
        ]}
      />
      {valid !== latest && (
        <p className="text-xs text-muted">This is about the last text that had no error.</p>
      )}
    </div>
  );
}
