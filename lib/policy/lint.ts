import type { PolicySet } from "./policy-set";

export interface Remark {
  severity: "error" | "warning";
  message: string;
  path: PropertyKey[];
  line?: number;
}

export function lintPolicySet({ spec }: PolicySet): Remark[] {
  if (spec.rules?.length || spec.cedar || spec.capture) return [];
  return [{ severity: "error", message: "a set needs rules, cedar or capture", path: [] }];
}
