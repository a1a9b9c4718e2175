import fc from "fast-check";
import { expect, it } from "vitest";
import type { Document } from "@/lib/documents/kinds";
import { ARGUMENTS, CALLS, editedPolicy, SUBJECTS } from "@/lib/drafts/testing/arbitraries";
import { byKind } from "@/lib/live/config";
import { compilePolicy } from "@/lib/policy/compile";
import { decide } from "@/lib/policy/decide";
import { loadPolicy } from "@/lib/policy/load";
import type { LocalDefault } from "@/lib/policy/types";
import { type DecisionDetails, decisionEntry } from "@/lib/protocol/audit-entry";
import { effectOf } from "./call";
import { comparer } from "./compare";

it("says of a record only what holds for the real call, whatever the audit left out of it", () => {
  const seen = { same: 0, changed: 0, unjudged: 0 };
  fc.assert(
    fc.property(
      editedPolicy,
      fc.constantFrom<LocalDefault>("allow", "deny"),
      fc.constantFrom("masked", "onMachine"),
      ({ before, after, other }, localDefault, privacy) => {
        const sides = [[before, other], after ? [after, other] : [other]];
        const [live, draft] = sides.map((sets) => loadPolicy(compilePolicy(sets, { localDefault })));
        const [liveSide, draftSide] = sides.map((sets) => ({ documents: byKind(sets as Document[]) }));
        const compare = comparer(liveSide!, draftSide!, localDefault);

        for (const subject of SUBJECTS) {
          for (const event of CALLS.flatMap((call) => ARGUMENTS.map((args) => ({ ...call, args })))) {
            const decision = decide(live!, subject, event);
            const truth = { live: effectOf(decision), draft: effectOf(decide(draft!, subject, event)) };
            const kept = decisionEntry({ subject, event, decision, privacy }).details as DecisionDetails;
            const said = compare({ subject, event: kept.event, gateway: false });
            const isTrue =
              said === "same"
                ? truth.live === truth.draft
                : (said.live?.effect ?? truth.live) === truth.live &&
                  (said.draft?.effect ?? truth.draft) === truth.draft;
            if (!isTrue) throw new Error(JSON.stringify({ subject, event, truth, said }));
            seen[said === "same" ? "same" : said.draft ? "changed" : "unjudged"]++;
          }
        }
      },
    ),
    { seed: 7, numRuns: 100 },
  );
  expect(seen.changed).toBeGreaterThan(100);
  expect(seen.unjudged).toBeLessThan(seen.same / 4);
});
