import { isDeepStrictEqual } from "node:util";
import { runCases } from "@/lib/policy/cases";
import type { Proposal } from "./proposal";
import type { TestResult } from "./schemas";

/** Every set's own cases, against the whole policy as it would be, since one set can override another. */
export function runTests({ keys, documents, policy }: Proposal): TestResult[] {
  if (!keys.some((key) => key.startsWith("PolicySet/"))) return [];
  return [...documents.PolicySet].flatMap(([set, { spec }]) =>
    runCases(spec.tests ?? [], policy).map(({ name, mismatches }) => ({ set, name, mismatches })),
  );
}

/** The cases that pass now and would fail, in sets that the draft leaves alone. */
export function brokenElsewhere(
  { published: { config }, documents }: Proposal,
  results: readonly TestResult[],
): TestResult[] {
  return results.filter(({ set, name, mismatches }) => {
    const live = config.documents.PolicySet.get(set);
    if (mismatches.length === 0 || !live || !isDeepStrictEqual(live, documents.PolicySet.get(set)))
      return false;
    const cases = live.spec.tests?.filter((test) => test.name === name) ?? [];
    return runCases(cases, config.policy).every((result) => result.mismatches.length === 0);
  });
}
