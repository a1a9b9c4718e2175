import { lateRequire } from "@/lib/base/late-require";
import { compileGlob, hasWildcard, type Matcher } from "./glob";

let re2: typeof import("re2js") | undefined;

/** The expression of a `re:` pattern. */
export function regexOf(pattern: string): string | undefined {
  return pattern.startsWith("re:") ? pattern.slice(3) : undefined;
}

export const isLiteral = (pattern: string): boolean =>
  !hasWildcard(pattern) && regexOf(pattern) === undefined;

/** Throws on bad syntax. RE2 takes linear time, and is loaded on first use to spare the hook's start. */
export function compileRegex(expression: string, ignoreCase = false): Matcher {
  re2 ??= lateRequire()("re2js") as typeof import("re2js");
  const { RE2JS } = re2;
  // With DOTALL a line break cannot carry a subject past `.*`.
  const regex = RE2JS.compile(expression, RE2JS.DOTALL | (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0));
  return (subject) => regex.testExact(subject);
}

/** A glob, or RE2 after `re:`, over the whole of a name or other plain text. */
export function compilePattern(pattern: string): Matcher {
  const expression = regexOf(pattern);
  return expression === undefined ? compileGlob(pattern) : compileRegex(expression);
}

/** Whether any of the patterns matches. */
export function compilePatterns(patterns: readonly string[]): Matcher {
  if (patterns.every(isLiteral)) return (subject) => patterns.includes(subject);
  const matchers = patterns.map(compilePattern);
  return (subject) => matchers.some((matches) => matches(subject));
}
