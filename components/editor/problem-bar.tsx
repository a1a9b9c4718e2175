import { CircleAlert, CircleCheck, LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { VisibleText } from "@/components/ui/visible-text";
import type { Position } from "@/lib/yaml/problem";
import type { Analyses } from "./use-analysis";

const ROW =
  "flex w-full items-start gap-2 px-3 py-1.5 text-left wrap-anywhere [&>svg]:mt-0.5 [&>svg]:size-3.5";

/** What the validator says of the text. Choosing a problem moves the cursor to it. */
export function ProblemBar({
  analyses,
  onPick,
}: {
  analyses: Analyses;
  onPick(position: Position): void;
}): ReactNode {
  const { latest, isCurrent, error } = analyses;
  const { problems = [], warnings = [] } = latest?.review ?? {};
  return (
    <div
      role="status"
      aria-label="Problems"
      className="sticky bottom-0 max-h-32 shrink-0 overflow-y-auto border-t bg-canvas text-xs/[1.125rem]"
    >
      {error && (
        <p className={ROW}>
          <CircleAlert className="text-danger" />
          The text could not be checked. {error.message}
        </p>
      )}
      {problems.map((problem) => (
        <button
          type="button"
          key={`${problem.line} ${problem.column} ${problem.message}`}
          className={`${ROW} -outline-offset-2 hover:bg-subtle`}
          onClick={() => onPick(problem)}
        >
          {problem.severity === "error" ? (
            <CircleAlert className="text-danger" />
          ) : (
            <TriangleAlert className="text-warning" />
          )}
          <span className="shrink-0 text-muted tabular-nums">Line {problem.line}</span>
          <span>
            <VisibleText>{problem.message}</VisibleText>
          </span>
        </button>
      ))}
      {warnings.map((warning) => (
        <p key={warning} className={ROW}>
          <TriangleAlert className="text-warning" />
          <span>
            <VisibleText>{warning}</VisibleText>
          </span>
        </p>
      ))}
      {!error && problems.length + warnings.length === 0 && (
        <p className={`${ROW} text-muted`}>
          {isCurrent ? (
            <CircleCheck className="text-success" />
          ) : (
            <LoaderCircle className="motion-safe:animate-spin" />
          )}
          {isCurrent ? "No problems" : "Checking"}
          <span className="ml-auto max-sm:hidden">
            Ctrl+Space completes. Esc, then Tab leaves the editor.
          </span>
        </p>
      )}
    </div>
  );
}
