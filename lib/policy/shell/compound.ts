import type { AndOr, Pipeline, Statement, SyntaxNode } from "unbash";
import { mayBeMissing } from "./builtins";
import { walkFor, walkLoop } from "./loops";
import { expandRedirection, withRedirections } from "./redirections";
import { CWD, POSITIONAL, UNKNOWN_VALUE } from "./scope";
import type { Context } from "./shell";
import { cwdOf, runEach, walkSimpleCommand } from "./simple-command";
import { substitute, type Walker } from "./substitutions";
import type { Command } from "./types";
import { UNKNOWN, uncertain } from "./unknown";

type Output = string | undefined;

function inOrder(nodes: readonly SyntaxNode[], context: Context, walker: Walker): string {
  return nodes.map((node) => walk(node, context, walker) ?? UNKNOWN).join("");
}

/** Walks nodes in order within one frame of the scope: taken back, or kept as a possibility. */
function framed(
  frame: "isolated" | "maybe",
  nodes: readonly SyntaxNode[],
  context: Context,
  walker: Walker,
): string {
  let output = "";
  walker.scope[frame](() => {
    output = inOrder(nodes, context, walker);
  });
  return frame === "maybe" ? uncertain(output) : output;
}

function walkStatement({ command, background }: Statement, context: Context, walker: Walker): Output {
  if (background) return uncertain(framed("isolated", [command], context, walker));
  const before = walker.scope.get(CWD);
  const output = walk(command, context, walker);
  const after = walker.scope.get(CWD);
  // A cd that fails leaves the next statement where the last one was.
  if (after !== before && after.some(([directory = ""]) => mayBeMissing(directory, walker))) {
    walker.scope.widen(CWD, before);
  }
  return output;
}

const endsLine = (node: SyntaxNode): boolean =>
  node.type === "Command" && ["exit", "return"].includes(node.name?.text ?? "");

/** Each run of `&&` goes on only while it succeeds. What follows `||` may be skipped, even by the `&&` after it. */
function walkAndOr({ commands, operators }: AndOr, context: Context, walker: Walker): Output {
  const { scope } = walker;
  const before = scope.get(CWD);
  let output = "";
  let start = 0;
  for (let end = 1; end <= commands.length; end++) {
    if (operators[end - 1] === "&&") continue;
    const first = commands.slice(start, start + 1);
    // It runs because something failed, and that may have been a cd.
    if (start > 0 && !first.some(endsLine)) scope.widen(CWD, before);
    output += start === 0 ? inOrder(first, context, walker) : framed("maybe", first, context, walker);
    scope.maybe(() => {
      scope.mayStop();
      output += uncertain(inOrder(commands.slice(start + 1, end), context, walker));
    });
    start = end;
  }
  return output;
}

function walkPipeline({ commands }: Pipeline, context: Context, walker: Walker): Output {
  const [only] = commands;
  if (commands.length < 2) return only ? walk(only, context, walker) : "";
  const { scope, reading } = walker;
  const stages: Command[][] = [];
  let { stdin } = context;
  for (const [index, node] of commands.entries()) {
    const start = reading.commands.length;
    // In zsh, and in bash with lastpipe, the last stage runs in the shell itself.
    scope[index === commands.length - 1 ? "maybe" : "isolated"](() => {
      stdin = walk(node, { ...context, stdin }, walker);
    });
    walker.place.effort.spend(20 * (reading.commands.length - start));
    stages.push(reading.commands.slice(start));
  }
  reading.pipelines.push({ kind: "pipeline", stages, guessed: context.standing === "guessed" });
  return stdin;
}

function walkCompound(node: SyntaxNode, context: Context, walker: Walker): Output {
  const { scope } = walker;
  const maybe = (...nodes: SyntaxNode[]): string => framed("maybe", nodes, context, walker);
  const expandOnly = (...nodes: (SyntaxNode | undefined)[]): string => {
    substitute(
      nodes.filter((it) => it !== undefined),
      context,
      walker,
    ).feed(undefined);
    return "";
  };
  switch (node.type) {
    case "Subshell":
    case "Coproc":
      return framed("isolated", [node.body], context, walker);
    case "BraceGroup":
      return walk(node.body, context, walker);
    case "If": {
      const branches = [
        node.then,
        ...node.elif.flatMap(({ clause, then }) => [clause, then]),
        node.else ?? [],
      ].flat();
      return (
        (walk(node.clause, context, walker) ?? UNKNOWN) + branches.map((branch) => maybe(branch)).join("")
      );
    }
    case "Case":
      expandOnly(node.word, ...node.items.flatMap(({ pattern }) => pattern));
      return node.items.map(({ body }) => maybe(body)).join("");
    case "While":
      return walkLoop(() => inOrder([node.clause, node.body], context, walker), walker);
    case "For":
    case "Select":
      return walkFor(node, () => inOrder([node.body], context, walker), context, walker);
    case "ArithmeticFor":
      return (
        expandOnly(node.initialize, node.test, node.update) +
        walkLoop(() => inOrder([node.body], context, walker), walker)
      );
    case "Function": {
      // A function outlives the line in a shell that stays open, so its body counts even if nothing calls it.
      const name = node.name.value;
      scope.isolated(() =>
        scope.using([[POSITIONAL, UNKNOWN_VALUE]], () =>
          walk(node.body, { ...context, stdin: UNKNOWN }, walker),
        ),
      );
      walker.functions.set(name, (walker.functions.get(name) ?? new Set()).add(node));
      scope.set(`${name}()`, [[]]);
      return "";
    }
    default:
      return expandOnly(node);
  }
}

/** Follows a piece of syntax through the shell, and returns what it prints. */
export function walk(node: SyntaxNode, context: Context, walker: Walker): Output {
  walker.place.effort.spend(1);
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return node.commands.map((statement) => walkStatement(statement, context, walker) ?? UNKNOWN).join("");
    case "AndOr":
      return walkAndOr(node, context, walker);
    case "Pipeline":
      return walkPipeline(node, context, walker);
    case "Command":
      return walkSimpleCommand(node, context, walker);
    case "Redirected": {
      const substituted = substitute(node.redirects, context, walker);
      const ways = substituted.expand((expander) => ({
        redirects: node.redirects.flatMap((redirect) => expandRedirection(redirect, expander)),
        cwd: cwdOf(expander),
      }));
      const output = runEach(ways, walker, ({ redirects, cwd }) =>
        withRedirections(redirects, cwd, context, walker, (inner) => walk(node.command, inner, walker)),
      );
      substituted.feed(output);
      return output;
    }
    default:
      return walker.place.effort.nested(() => walkCompound(node, context, walker));
  }
}
