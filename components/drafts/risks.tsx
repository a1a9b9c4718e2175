import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/field";
import { VisibleText } from "@/components/ui/visible-text";
import type { Risk } from "@/lib/drafts/schemas";

export function RiskList({ risks }: { risks: readonly Risk[] }): ReactNode {
  return (
    <ul aria-label="Risks" className="grid gap-2.5">
      {risks.map(({ id, document, message }) => (
        <li key={id} className="flex gap-2 wrap-anywhere">
          <TriangleAlert className="mt-0.5 text-warning" />
          <div className="min-w-0">
            <VisibleText>{message}</VisibleText>
            <p className="text-xs text-muted">{document}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}

/** A box to tick for each risk. They go by id, so a risk that changes is unticked again. */
export function RiskChecks({ risks }: { risks: readonly Risk[] }): ReactNode {
  return (
    <fieldset className="grid min-w-0 gap-2 wrap-anywhere">
      <legend className="mb-2 text-muted">
        This may widen access or remove a gate. Accept each risk to publish.
      </legend>
      {risks.map(({ id, document, message }) => (
        <Checkbox
          key={id}
          name="accept"
          value={id}
          required
          label={<VisibleText>{message}</VisibleText>}
          hint={document}
        />
      ))}
    </fieldset>
  );
}
