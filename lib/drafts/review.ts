import type { Core } from "@/lib/core/core";
import { isError } from "@/lib/yaml/problem";
import { type Author, obstacleFor, type Publisher } from "./authority";
import { keyOf } from "./keys";
import { changeView, type Proposal, propose } from "./proposal";
import { readPublished } from "./published";
import { danglingReferences } from "./references";
import { risksOf } from "./risks";
import type { Conflict, Content, Review } from "./schemas";
import { runTests } from "./tests";

export function conflictsOf({ changes, published }: Proposal, bases: Content["bases"]): Conflict[] {
  return changes.flatMap(({ kind, name }) => {
    const key = keyOf({ kind, name });
    const live = published.documents.get(key)?.version ?? 0;
    const base = bases[key] ?? live;
    return base === live ? [] : [{ kind, name, base, live }];
  });
}

function faultOf({ problems, conflicts, tests, changes }: Review): string | undefined {
  const error = problems.find(isError);
  if (error) return `Line ${error.line} has an error: ${error.message}.`;
  if (conflicts.length > 0) {
    return `The live version of ${conflicts.map(keyOf).join(", ")} changed after this draft was written. Bring the draft up to date first.`;
  }
  const changed = new Set(changes.map(keyOf));
  const failed = tests.find(
    ({ set, mismatches }) => mismatches.length > 0 && changed.has(`PolicySet/${set}`),
  );
  return (
    failed &&
    `The test "${failed.name}" of ${failed.set} fails (${failed.mismatches.join("; ")}). Fix the rule or the test.`
  );
}

/** All that a publisher should know. It runs nothing that the draft names, and contacts nobody. */
export function reviewProposal(proposal: Proposal, bases: Content["bases"]): Review {
  const tests = runTests(proposal);
  const review: Review = {
    problems: proposal.problems,
    warnings: danglingReferences(proposal),
    changes: proposal.changes.map((change) =>
      changeView(change, change.before?.source ?? null, change.after?.source ?? null),
    ),
    conflicts: conflictsOf(proposal, bases),
    risks: risksOf(proposal, tests),
    tests,
  };
  return { ...review, fault: faultOf(review) };
}

/** The review, with whether this person could publish what these authors wrote. */
export async function reviewContent(
  core: Core,
  content: Content,
  reader: Publisher,
  authors: readonly Author[],
): Promise<Review> {
  const review = reviewProposal(await propose(await readPublished(core), content), content.bases);
  return { ...review, obstacle: await obstacleFor(core, reader, authors, review) };
}
