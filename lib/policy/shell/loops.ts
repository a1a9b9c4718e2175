import type { For, Select } from "unbash";
import { POSITIONAL, UNKNOWN_VALUE } from "./scope";
import type { Context } from "./shell";
import { substitute, type Walker } from "./substitutions";
import { hasUnknown, UNKNOWN, uncertain } from "./unknown";
import { noteAssignment } from "./variables";
import { isWild } from "./wildcards";

/** Walks a loop's body once, and returns what it prints. */
type Body = () => string;

/** A second round sees what the first one assigned. Whatever still changes after that could be anything. */
export function walkLoop(body: Body, { scope }: Walker): string {
  let output = "";
  const round = (): string[] =>
    scope.maybe(() => {
      scope.mayStop();
      output += body();
    });
  const unsettled = round().length > 0 ? round() : [];
  for (const name of unsettled) scope.widen(name, [UNKNOWN_VALUE]);
  if (unsettled.length > 0) round();
  return uncertain(output);
}

/** One number is much like the next, so a long count is followed only at its ends. */
function shortened(values: string[]): string[] {
  const isCount = values.length > 4 && values.every((value) => /^\d+$/.test(value));
  return isCount ? values.toSpliced(2, values.length - 3) : values;
}

/** Follows the body for each word of the list. */
export function walkFor(
  { type, name, wordlist }: For | Select,
  body: Body,
  context: Context,
  walker: Walker,
): string {
  const { scope } = walker;
  const substituted = substitute(wordlist ?? [], context, walker);
  const lists = substituted.expand((expander) => {
    if (wordlist) return wordlist.flatMap((word) => expander.words(word)).map(({ value }) => value);
    const positional = expander.variable(POSITIONAL);
    return positional === UNKNOWN_VALUE ? positional : positional.slice(1);
  });
  substituted.feed(undefined);
  const values = shortened([...new Set(lists.flat())]);
  // Only a plain list says how often the body runs, and in what order.
  const isPlain =
    type === "For" &&
    lists.length === 1 &&
    values.length === lists[0]?.length &&
    !values.some((value) => hasUnknown(value) || isWild(value) || value.length === 0) &&
    !wordlist?.some(({ text }) => /\.\.-?\d/.test(text));
  const once = (value: string): string => {
    scope.set(name.value, [[value]]);
    noteAssignment(name.value, [value], `${name.value}=…`, context, walker);
    return body();
  };
  let output = "";
  for (const value of values) {
    if (!isPlain) output += walkLoop(() => once(value), walker);
    else {
      scope.either([value], () => {
        output += once(value);
      });
    }
  }
  // A body that never runs here is still part of what the line says.
  if (values.length === 0) scope.isolated(() => once(UNKNOWN));
  return uncertain(output);
}
