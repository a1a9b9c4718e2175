import type { Assignment, CommandArgument, Command as CommandNode } from "unbash";
import { keepInput, redirectsShell, withKeptInput } from "./descriptors";
import type { Expander } from "./expand";
import { expandRedirection, redirectionText, withRedirections } from "./redirections";
import { runCommand } from "./run";
import { CWD, UNKNOWN_VALUE, type Value } from "./scope";
import type { Context } from "./shell";
import { substitute, type Walker } from "./substitutions";
import type { Word } from "./types";
import { uncertain } from "./unknown";
import { noteAssignment } from "./variables";

const LONGEST_ARRAY = 10_000;

export const cwdOf = (expander: Expander): string | undefined => expander.variable(CWD)[0] || undefined;

/** What a variable holds after an assignment. */
function assignedValue({ name, value, append, index }: Assignment, expander: Expander): Value {
  const earlier = append || index ? expander.variable(name) : [];
  if (value.type === "ArrayValue") {
    const elements = value.elements.flatMap((element) => expander.words(element));
    return [...earlier, ...elements.map((word) => word.value.replace(/^\[[^\]]*\]=/, ""))];
  }
  const subscript = index ? expander.text(index) : "0";
  const isPosition = /^\d+$/.test(subscript) && Number(subscript) < LONGEST_ARRAY;
  const at = isPosition ? Math.min(Number(subscript), earlier.length) : earlier.length;
  return earlier.toSpliced(at, 1, (append ? (earlier[at] ?? "") : "") + expander.text(value));
}

const isListAssignment = (node: CommandArgument): node is Assignment =>
  node.type === "Assignment" && (node.value.type === "ArrayValue" || Boolean(node.index));

function wordsOf(node: CommandArgument, expander: Expander): Word[] {
  if (node.type === "Word") return expander.words(node);
  const text = assignedValue(node, expander).join(" ");
  const isList = node.value.type === "ArrayValue" || node.index;
  return [{ value: `${node.name}=${isList ? `(${text})` : text}`, source: node.text, literal: false }];
}

/** A loop, since `flatMap` is slow enough to show in a long script. */
function allWordsOf(nodes: readonly CommandArgument[], expander: Expander): Word[] {
  const words: Word[] = [];
  for (const node of nodes) for (const word of wordsOf(node, expander)) words.push(word);
  return words;
}

function assign(node: Assignment, context: Context, walker: Walker): void {
  const substituted = substitute([node], context, walker);
  const values = substituted.expand((expander) => assignedValue(node, expander));
  walker.scope.set(node.name, node.index ? [...values, UNKNOWN_VALUE] : values);
  for (const value of values) noteAssignment(node.name, value, node.text, context, walker);
  substituted.feed(undefined);
}

/** Runs once for each way that something may turn out. Only one is real, so several outputs are uncertain. */
export function runEach<T>(
  ways: readonly T[],
  walker: Walker,
  run: (way: T) => string | undefined,
): string | undefined {
  const [only] = ways;
  if (only !== undefined && ways.length === 1) return run(only);
  const outputs = new Set<string | undefined>();
  walker.scope.either(ways, (way) => outputs.add(run(way)));
  return outputs.size === 1
    ? [...outputs][0]
    : [...outputs].map((output) => uncertain(output ?? "")).join("");
}

/** Expands a simple command in every way that its variables allow, and runs each. */
export function walkSimpleCommand(node: CommandNode, outer: Context, walker: Walker): string | undefined {
  const context = withKeptInput(outer, walker.scope);
  const { name, args, redirects } = node;
  const prefix = node.prefix.filter((item) => item.type === "Assignment");
  if (!name) for (const assignment of prefix) assign(assignment, context, walker);
  const typed = name ? [name, ...args] : [];
  const environment = name ? prefix : [];
  const lists = args.filter(isListAssignment);
  const substituted = substitute([...typed, ...environment, ...redirects], context, walker);
  const ways = substituted.expand((expander) => ({
    assignments: allWordsOf(environment, expander),
    words: allWordsOf(typed, expander),
    redirects: redirects.flatMap((redirect) => expandRedirection(redirect, expander)),
    cwd: cwdOf(expander),
    arrays: lists.map((list) => [list.name, assignedValue(list, expander)] as const),
  }));

  const output = runEach(ways, walker, ({ assignments, words, redirects: expanded, cwd, arrays }) => {
    if (ways.length > 1) walker.scope.set(CWD, [[cwd ?? ""]]);
    for (const [variable, value] of arrays) walker.scope.set(variable, [value]);
    return withRedirections(expanded, cwd, context, walker, (inner) => {
      if (words.length > 0) {
        const invocation = { assignments, words, redirections: redirectionText(expanded), cwd };
        const printed = runCommand(invocation, inner, walker);
        if (walker.usesLastWord) walker.scope.set("_", [[words.at(-1)?.value ?? ""], UNKNOWN_VALUE]);
        if (redirectsShell(words)) {
          keepInput(inner.stdin, walker.scope);
          walker.traps.push(substituted.feed);
        }
        return printed;
      }
      // With nothing left to run, the assignments stay.
      for (const assignment of environment) assign(assignment, context, walker);
      // `$(< file)` prints the file.
      return inner.stdin === context.stdin ? "" : inner.stdin;
    });
  });
  substituted.feed(output);
  return output;
}
