import type { Proposal } from "./proposal";
import type { TestResult } from "./schemas";

export function runTests(_proposal: Proposal): TestResult[] {
  return [];
}
