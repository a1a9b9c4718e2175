import { isDeepStrictEqual } from "node:util";
import type { Rule, SubjectMatch } from "@/lib/policy/policy-set";

/** An absent list stands for everything. Patterns are compared as text, which errs towards a risk. */
export function includesAll(
  wide: readonly string[] | undefined,
  narrow: readonly string[] | undefined,
): boolean {
  if (!wide || !narrow) return !wide;
  const present = new Set(wide);
  return narrow.every((item) => present.has(item));
}

/** Whether everyone whom `narrow` matches is matched by `wide`. */
export function coversSubjects(wide: SubjectMatch = {}, narrow: SubjectMatch = {}): boolean {
  return (
    includesAll(wide.roles, narrow.roles) &&
    includesAll(wide.users, narrow.users) &&
    (["userType", "agencyMode", "swarmId"] as const).every((key) =>
      includesAll(wide.identity?.[key], narrow.identity?.[key]),
    )
  );
}

/** Whether `wide` applies to every event that `narrow` applies to, before either's matchers and conditions. */
export function coversEvents(wide: Rule, narrow: Rule): boolean {
  return (
    includesAll(wide.events ?? ["tool.pre"], narrow.events ?? ["tool.pre"]) &&
    includesAll(wide.tools, narrow.tools) &&
    includesAll(wide.apps, narrow.apps)
  );
}

/** The same, with their conditions. */
export function coversCalls(wide: Rule, narrow: Rule): boolean {
  const shared = (wide.when ?? []).every((one) =>
    narrow.when?.some((other) => isDeepStrictEqual(one, other)),
  );
  return shared && coversEvents(wide, narrow);
}
