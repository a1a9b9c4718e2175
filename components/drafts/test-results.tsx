import { CircleCheck, CircleX, FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Code, CodeBlock } from "@/components/ui/code";
import { formatCount } from "@/components/ui/format";
import { EmptyState } from "@/components/ui/states";
import { VisibleText } from "@/components/ui/visible-text";
import type { TestResult } from "@/lib/drafts/schemas";

const MOST_SHOWN = 50;

const EXAMPLE = `  tests:
    - name: a force push is denied
      event: { tool: shell.exec, command: git push -f }
      want: { effect: deny }`;

export function TestResults({ tests }: { tests: readonly TestResult[] }): ReactNode {
  if (tests.length === 0) {
    return (
      <EmptyState
        icon={FlaskConical}
        title="No test cases yet"
        action={<CodeBlock label="Example" code={EXAMPLE} />}
      >
        Put them under a policy's <Code>spec</Code>. They run on each edit, and a policy cannot be published
        while one of its own fails.
      </EmptyState>
    );
  }
  const failed = tests.filter(({ mismatches }) => mismatches.length > 0);
  const passed = tests.filter(({ mismatches }) => mismatches.length === 0);
  return (
    <Card
      title="Tests"
      description={`${formatCount(passed.length)} passed, ${formatCount(failed.length)} failed`}
    >
      <ul aria-label="Test cases" className="grid gap-2">
        {[...failed, ...passed].slice(0, MOST_SHOWN).map(({ set, name, mismatches }, position) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two cases may share a name
          <li key={position} className="flex gap-2 wrap-anywhere">
            {mismatches.length > 0 ? (
              <CircleX aria-label="Failed" className="mt-0.5 text-danger" />
            ) : (
              <CircleCheck aria-label="Passed" className="mt-0.5 text-success" />
            )}
            <div className="min-w-0">
              <VisibleText>{name}</VisibleText>
              <p className="text-xs text-muted">{[set, ...mismatches].join(" · ")}</p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
