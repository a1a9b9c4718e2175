import type { Scope } from "./scope";
import type { Context } from "./shell";
import type { Word } from "./types";
import { UNKNOWN } from "./unknown";

// `exec` without a command redirects the shell itself, and so every command after it.

/** What the shell's own descriptors can be read for, kept as a variable that no line can name. */
const OPENED = "<";

export function redirectsShell(words: readonly Word[]): boolean {
  return (
    words.some(({ value }) => value === "exec") &&
    words.every(({ value }) => /^(?:exec|command|-.*)$/.test(value))
  );
}

export function keepInput(input: string | undefined, scope: Scope): void {
  if (input !== undefined && input !== UNKNOWN) scope.widen(OPENED, [[input]]);
}

/** A child receives the input through its context, and must not find it a second time. */
export function forgetInput(scope: Scope): void {
  if (scope.get(OPENED).length > 1) scope.set(OPENED, [[UNKNOWN]]);
}

/** Adds the text that an earlier `exec` opened. Any descriptor counts, as it may be copied to the input. */
export function withKeptInput(context: Context, scope: Scope): Context {
  let { stdin } = context;
  for (const [text = UNKNOWN] of scope.get(OPENED)) {
    if (text !== UNKNOWN && !stdin?.includes(text)) stdin = stdin ? `${stdin}\n${text}` : text;
  }
  return stdin === context.stdin ? context : { ...context, stdin };
}
