import { namedSecrets } from "./named";
import { shapedSecrets } from "./shapes";
import { isOpaque, isPasswordLike, isSecretName, mayBeSecret, type Span } from "./values";

export const MASK = "[masked]";

/** A second command, a substitution, another line, or an option or path after a space. */
const MAY_RUN = /[;&|<>]\s|\s[-/~;&|<>]|[\n\r`]|\$[({]/;

/** In order, and without overlaps. */
export function findSecrets(text: string): Span[] {
  const merged: Span[] = [];
  for (const span of [...shapedSecrets(text), ...namedSecrets(text)].sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

export function replaceSpans(text: string, spans: readonly Span[], by: (position: number) => string): string {
  let replaced = "";
  let copied = 0;
  for (const [position, { start, end }] of spans.entries()) {
    replaced += text.slice(copied, start) + by(position);
    copied = end;
  }
  return replaced + text.slice(copied);
}

/**
 * Hides values that look like secrets, in linear time. A mask never covers what a shell would act on, an
 * option or a path, so what is left still shows what a command does.
 */
export function maskSecrets(text: string): string {
  return replaceSpans(text, findSecrets(text), () => MASK);
}

/** Masks a value that has a name, such as an argument of a call. `expanded` says that `$name` occurs nearby. */
export function maskField(name: string, value: string, expanded = false): string {
  if (/key$/i.test(name) && isOpaque(value)) return MASK;
  if (!isSecretName(name)) return maskSecrets(value);
  const whole =
    value.length <= 4096 && !MAY_RUN.test(value) && (expanded ? isPasswordLike : mayBeSecret)(value);
  if (whole) return MASK;
  return expanded ? maskSecrets(value) : maskSecrets(`secret=${value}`).slice("secret=".length);
}
