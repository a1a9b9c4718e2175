import type { ParameterExpansionPart, SyntaxNode, Word as WordNode, WordPart } from "unbash";
import type { Effort } from "../effort";
import { baseName } from "../paths";
import { type Atom, atomsOf, expandBraces } from "./braces";
import { operated } from "./parameters";
import { type Chooser, CWD, POSITIONAL, type Scope, UNKNOWN_VALUE, type Value } from "./scope";
import type { Word } from "./types";
import { hasUnknown, UNKNOWN } from "./unknown";

const QUOTING = new Set(["Literal", "SingleQuoted", "AnsiCQuoted"]);

const isLiteral = (part: WordPart): boolean =>
  QUOTING.has(part.type) || (part.type === "DoubleQuoted" && part.parts.every(isLiteral));

/** The words that an expansion is building. */
class Fields {
  readonly values: string[] = [];
  #open = false;

  add(text: string): void {
    if (this.#open) this.values[this.values.length - 1] += text;
    else this.values.push(text);
    this.#open = true;
  }

  end(): void {
    this.#open = false;
  }

  split(text: string, separators: string): void {
    const separates = new Set(separators);
    let start = 0;
    for (let at = 0; at <= text.length; at++) {
      if (at < text.length && !separates.has(text.charAt(at))) continue;
      if (at > start) this.add(text.slice(start, at));
      if (at < text.length) this.end();
      start = at + 1;
    }
  }
}

/** Expands words as bash does, for one pick of the values that variables may hold. */
export class Expander {
  constructor(
    private readonly scope: Scope,
    private readonly effort: Effort,
    private readonly pick: Chooser,
    /** What each substitution printed. They have run already, once for all picks. */
    private readonly outputs: ReadonlyMap<SyntaxNode, string>,
  ) {}

  variable(name: string): Value {
    const value = this.pick(name, this.scope.get(name));
    return name === "PWD" && value === UNKNOWN_VALUE ? this.variable(CWD) : value;
  }

  words(node: WordNode): Word[] {
    const { text, parts } = node;
    this.effort.scan(text);
    if (!parts && text[0] !== "~" && !text.includes("{"))
      return [{ value: node.value, source: text, literal: true }];
    const fields = new Fields();
    const atoms = atomsOf(parts ?? [text]);
    const alternatives = atoms.includes("{") ? expandBraces(atoms, this.effort) : [atoms];
    for (const alternative of alternatives) {
      this.#atoms(alternative, fields, false);
      fields.end();
    }
    const literal = fields.values.length === 1 && text[0] !== "~" && (parts?.every(isLiteral) ?? true);
    return fields.values.map((value, index) => ({ value, source: index === 0 ? text : "", literal }));
  }

  /** Expands without splitting, as for an assignment. */
  text(node: Pick<WordNode, "text" | "parts">): string {
    const fields = new Fields();
    this.#atoms(atomsOf(node.parts ?? [node.text]), fields, true);
    return fields.values.join(" ");
  }

  /** Expands as between double quotes. */
  quoted(parts: readonly WordPart[]): string {
    const fields = new Fields();
    for (const part of parts) this.#part(part, fields, true);
    return fields.values.join(" ");
  }

  #atoms(atoms: readonly Atom[], fields: Fields, quoted: boolean, splitsText = false): void {
    for (const [index, atom] of atoms.entries()) {
      if (typeof atom !== "string") this.#part(atom, fields, quoted);
      else {
        const text = (index === 0 ? this.#tilde(atom) : atom).replace(/\\(?:\n|(.))/gs, "$1");
        this.#emit([text], fields, quoted || !splitsText);
      }
    }
  }

  #tilde(text: string): string {
    if (text[0] !== "~") return text;
    return text.replace(/^~([\w.+-]*)(?=\/|$)/, (_, user: string) => {
      const [home = ""] = this.variable("HOME");
      if (user === "" || user === baseName(home)) return home;
      if (user === "+" || user === "-") return this.variable(user === "+" ? CWD : "OLDPWD").join("");
      return user === "root" ? "/root" : `/home/${user}`;
    });
  }

  #emit(elements: Value, fields: Fields, quoted: boolean): void {
    for (const [index, element] of elements.entries()) {
      this.effort.scan(element);
      if (index > 0) fields.end();
      const separators = quoted ? "" : this.variable("IFS").join("").replace(UNKNOWN, " \t\n");
      this.effort.spend(2 + separators.length / 4);
      if (quoted) fields.add(element);
      else fields.split(element, separators);
    }
  }

  #part(part: WordPart, fields: Fields, quoted: boolean): void {
    switch (part.type) {
      case "DoubleQuoted":
      case "LocaleString":
        if (part.parts.length === 0) fields.add("");
        for (const child of part.parts) this.#part(child, fields, true);
        break;
      case "SimpleExpansion":
        this.#emit(this.#elements(part.text.slice(1), undefined, quoted), fields, quoted);
        break;
      case "ParameterExpansion":
        this.#parameter(part, fields, quoted);
        break;
      case "CommandExpansion":
      case "ProcessSubstitution":
      case "ArithmeticExpansion":
        this.#emit([this.outputs.get(part) ?? UNKNOWN], fields, quoted);
        break;
      case "ExtendedGlob":
        fields.add(/^[@+]$/.test(part.operator) && /^[\w.-]+$/.test(part.pattern) ? part.pattern : "*");
        break;
      case "AnsiCQuoted":
        fields.add(part.value.split("\0")[0] ?? "");
        break;
      case "Glob":
        fields.add(part.parts ? `[${this.quoted(part.parts)}]` : part.value);
        break;
      case "BraceExpansion":
        this.#atoms(atomsOf([part]), fields, quoted);
        break;
      default:
        fields.add(part.value);
    }
  }

  /** The positional parameters are kept with `$0` in front. */
  #elements(name: string, index: string | undefined, quoted: boolean, from = 1): Value {
    const positional = /^(?:\d+|[@*])$/.test(name);
    const value = this.variable(positional ? POSITIONAL : name);
    const subscript = positional ? name : (index ?? "0");
    const isOpen = value.length === 1 && hasUnknown(value[0] ?? "");
    if (value === UNKNOWN_VALUE || (isOpen && !positional)) return value;
    const list = positional ? value.slice(from) : value;
    if (subscript === "@") return list;
    if (subscript === "*") return quoted ? [list.join(this.variable("IFS")[0]?.[0] ?? "")] : list;
    if (!/^\d+$/.test(subscript)) return [this.pick(subscript, [...value, UNKNOWN])];
    return [value[Number(subscript)] ?? (value.some(hasUnknown) ? UNKNOWN : "")];
  }

  #parameter(part: ParameterExpansionPart, fields: Fields, quoted: boolean): void {
    const { parameter, prefix, operation } = part;
    const index = part.index && this.text(part.index);
    const name = prefix === "!" && !index ? this.#elements(parameter, undefined, true).join("") : parameter;
    const isKnown = prefix === undefined || (prefix === "!" && !index && /^\w+$/.test(name));
    const value = isKnown
      ? this.#elements(name, index, quoted, operation?.type === "Slice" ? 0 : 1)
      : UNKNOWN_VALUE;
    if (operation?.type !== "Default") {
      const isList = /^[@*]$/.test(index ?? name);
      this.#emit(
        operation ? operated(value, isList, operation, (word) => this.text(word)) : value,
        fields,
        quoted,
      );
      return;
    }
    const { operator, operand } = operation;
    const whole = value.join("");
    const mayBeUnset = whole === UNKNOWN || (whole === "" && operator[0] !== ":");
    const isSet = mayBeUnset ? this.pick(part, [true, false]) : whole !== "";
    if (operator.endsWith("?") || isSet !== operator.endsWith("+")) this.#emit(value, fields, quoted);
    else this.#atoms(atomsOf(operand.parts ?? [operand.text]), fields, quoted, true);
  }
}
