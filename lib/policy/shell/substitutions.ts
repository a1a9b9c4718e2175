import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import { Expander } from "./expand";
import { FIRST_PIPE } from "./redirections";
import { everyWay, UNKNOWN_VALUE } from "./scope";
import type { Context, Shell } from "./shell";
import { UNKNOWN } from "./unknown";
import { expandAgain, noteAssignment, runSubscripts } from "./variables";

/** The shell, with a way back into the walk for scripts that are parsed already. */
export interface Walker extends Shell {
  walkScript(script: ParsedScript | undefined, context: Context): string;
}

/** Words whose substitutions have run. */
export interface Substituted {
  /** Expands them once for each combination of the values that their variables may hold. */
  expand<T>(compute: (expander: Expander) => T): T[];
  /** Runs the `>(…)` among them, now that what they receive is known. */
  feed(output: string | undefined): void;
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end).replaceAll("\0", "");
}

/** Runs every substitution in some nodes, wherever it is nested, and notes what their expansions assign. */
export function substitute(nodes: readonly SyntaxNode[], context: Context, walker: Walker): Substituted {
  const { scope, contents, place } = walker;
  const outputs = new Map<SyntaxNode, string>();
  const consumers: (ParsedScript | undefined)[] = [];
  const expand: Substituted["expand"] = (compute) =>
    everyWay((pick) => compute(new Expander(scope, place.effort, pick, outputs)));

  function run(script: ParsedScript | undefined, stdin: string | undefined, inShell = false): string {
    let output = UNKNOWN;
    scope[inShell ? "maybe" : "isolated"](() => {
      output = walker.walkScript(script, { ...context, stdin });
    });
    return output;
  }

  function visit(node: SyntaxNode): void {
    if (node.type === "CommandExpansion" || node.type === "ArithmeticCommandExpansion") {
      outputs.set(node, withoutFinalNewlines(run(node.script, context.stdin, node.text.startsWith("${"))));
    } else if (node.type === "ProcessSubstitution") {
      const output = node.operator === "<" ? run(node.script, context.stdin) : UNKNOWN;
      const pipe = String(FIRST_PIPE + contents.size);
      if (node.operator === ">") consumers.push(node.script);
      contents.set(pipe, output);
      outputs.set(node, `/dev/fd/${pipe}`);
    } else if (
      node.type === "ArithmeticBinary" &&
      /(?<![=!<>])=$/.test(node.operator) &&
      node.left.type === "ArithmeticWord"
    ) {
      scope.widen(node.left.value, [UNKNOWN_VALUE]);
      noteAssignment(node.left.value, UNKNOWN_VALUE, `${node.left.value}=…`, context, walker);
    } else if (node.type === "ArithmeticWord" || node.type === "TestUnary" || node.type === "TestBinary") {
      const operands =
        node.type === "ArithmeticWord"
          ? [node]
          : node.type === "TestUnary"
            ? [node.operand]
            : [node.left, node.right];
      const evaluates = node.type === "ArithmeticWord" || /^-(?:v|eq|ne|[lg][te])$/.test(node.operator);
      for (const { value, parts } of evaluates ? operands : []) {
        if (parts?.some(({ type }) => type === "SingleQuoted")) runSubscripts(value, context, walker);
      }
    } else if (
      node.type === "ParameterExpansion" &&
      node.operation?.type === "Transform" &&
      node.operation.operand.text === "P"
    ) {
      for (const value of scope.get(node.parameter)) expandAgain(value.join(" "), context, walker);
    }
  }

  // A list of its own keeps a long chain of operators off the call stack.
  const pending = nodes.toReversed();
  const defaults: SyntaxNode[] = [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    place.effort.spend(1);
    visit(node);
    if (node.type === "ParameterExpansion") {
      place.effort.scan(node.text);
      defaults.push(node);
    }
    if ("script" in node) continue;
    const children: SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    for (const child of children.reverse()) pending.push(child);
  }
  for (const node of defaults) {
    if (node.type !== "ParameterExpansion" || node.operation?.type !== "Default") continue;
    const { operator, operand } = node.operation;
    if (operator.endsWith("="))
      scope.widen(
        node.parameter,
        expand((expander) => [expander.text(operand)]),
      );
  }

  return {
    expand,
    feed(output) {
      for (const script of consumers) run(script, output ?? UNKNOWN);
    },
  };
}
