import type { ParameterOperation, Word as WordNode } from "unbash";
import { compileGlob } from "../match/glob";
import type { Value } from "./scope";
import { derivedFrom, hasUnknown } from "./unknown";

/** Trying every cut takes quadratic time, and no real line needs it for longer text. */
const LONGEST_TEXT = 300;

function trimmed(text: string, operator: string, glob: string): string {
  const matches = compileGlob(glob);
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  if (operator[0] === "#") return text.slice(lengths.find((length) => matches(text.slice(0, length))));
  const cut = lengths.find((length) => matches(text.slice(text.length - length))) ?? 0;
  return text.slice(0, text.length - cut);
}

function recased(text: string, operator: string): string {
  const change = (it: string): string => (operator[0] === "^" ? it.toUpperCase() : it.toLowerCase());
  return operator.length === 2 ? change(text) : change(text.slice(0, 1)) + text.slice(1);
}

type TextOf = (word: WordNode) => string;

function edited(text: string, operation: ParameterOperation, textOf: TextOf): string | undefined {
  if (operation.type === "CaseModification") {
    return operation.operand?.text ? undefined : recased(text, operation.operator);
  }
  if (operation.type === "Remove") {
    const glob = textOf(operation.operand);
    const isSimple =
      text.length + glob.length <= LONGEST_TEXT &&
      !hasUnknown(glob) &&
      !/[[(\\'"]/.test(operation.operand.text);
    return isSimple ? trimmed(text, operation.operator, glob) : undefined;
  }
  if (operation.type !== "Replace" || text.length > LONGEST_TEXT) return undefined;
  const [from, to] = [textOf(operation.pattern), textOf(operation.replacement)];
  if (!/^[^*?[(]+$/.test(from) || hasUnknown(from) || to.includes("&") || to.length > LONGEST_TEXT)
    return undefined;
  if (operation.operator === "/") return text.replace(from, () => to);
  return operation.operator === "//" ? text.replaceAll(from, () => to) : undefined;
}

/** The result of `${name<operation>}`, as far as it can be told. A list is sliced by its elements. */
export function operated(
  value: Value,
  isList: boolean,
  operation: ParameterOperation,
  textOf: TextOf,
): Value {
  if (operation.type !== "Slice") {
    return value.map(
      (text) => (hasUnknown(text) ? undefined : edited(text, operation, textOf)) ?? derivedFrom(text),
    );
  }
  const [offset, length] = [operation.offset, operation.length].map((word) => word && textOf(word).trim());
  const whole = value.join("");
  if (hasUnknown(whole) || !/^\d+ \d*$/.test(`${offset} ${length ?? ""}`)) return [derivedFrom(whole)];
  const end = length === undefined ? undefined : Number(offset) + Number(length);
  return isList ? value.slice(Number(offset), end) : [whole.slice(Number(offset), end)];
}
