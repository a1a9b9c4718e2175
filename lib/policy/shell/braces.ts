import type { WordPart } from "unbash";
import { LIMITS } from "@/lib/base/limits";
import { type Effort, PastLimit, TOO_DEEP } from "../effort";

/** Unquoted text as typed, backslashes included, or a part that braces leave alone. */
export type Atom = string | WordPart;

const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;
const LONGEST_SEQUENCE = 200;

export function atomsOf(parts: readonly Atom[]): Atom[] {
  return parts.flatMap((part): Atom[] => {
    if (typeof part === "string") return part.match(/(?:\\.|[^\\{},])+|[{},\\]/gs) ?? [];
    if (part.type === "BraceExpansion") return atomsOf(part.parts ? ["{", ...part.parts, "}"] : [part.text]);
    return part.type === "Literal" ? atomsOf([part.text]) : [part];
  });
}

/** A long run of numbers is cut down to its ends, as one number is much like the next. */
function sequenceOf(text: string): string[] | undefined {
  const [matched, from, to, fromLetter = "", toLetter = "", by] = SEQUENCE.exec(text) ?? [];
  if (!matched) return undefined;
  const first = from === undefined ? fromLetter.charCodeAt(0) : Number(from);
  const last = to === undefined ? toLetter.charCodeAt(0) : Number(to);
  const step = (Number(by) || 1) * (last < first ? -1 : 1);
  const count = Math.floor((last - first) / step) + 1;
  if (!(count <= LONGEST_SEQUENCE)) return [from ?? "", to ?? ""];
  const width = /(?:^|\.\.)0\d/.test(text) ? Math.max(from?.length ?? 0, to?.length ?? 0) : 0;
  return Array.from({ length: count }, (_, index) => first + index * step).map((code) =>
    from === undefined ? String.fromCharCode(code) : String(code).padStart(width, "0"),
  );
}

/** A pair of braces being read: the alternatives so far, each as the words that it stands for. */
type Group = Atom[][][];

/** The words that a word's braces stand for. */
export function expandBraces(atoms: readonly Atom[], effort: Effort): Atom[][] {
  const groups: Group[] = [[[[]]]];

  function append(endings: Atom[][]): void {
    const group = groups.at(-1) ?? [];
    const words = group.pop() ?? [];
    const [only] = endings;
    if (only && endings.length === 1) {
      effort.spend(words.length * only.length);
      for (const word of words) for (const atom of only) word.push(atom);
      group.push(words);
      return;
    }
    effort.spend(words.length * endings.length * (1 + (words[0]?.length ?? 0) + (only?.length ?? 0)));
    group.push(words.flatMap((word) => endings.map((ending) => [...word, ...ending])));
  }

  function close(group: Group): void {
    const [first, second] = group[0]?.[0] ?? [];
    const sequence = typeof first === "string" && second === undefined ? sequenceOf(first) : undefined;
    if (group.length > 1) append(group.flat());
    else if (sequence) append(sequence.map((item) => [item]));
    else append(group.flat().map((word) => ["{", ...word, "}"]));
  }

  // A brace without a partner is plain text, and so are the commas after it.
  const opened: number[] = [];
  const paired = new Set<number>();
  for (const [at, atom] of atoms.entries()) {
    if (atom === "{") opened.push(at);
    else if (atom === "}" && opened.length > 0) paired.add(opened.pop() ?? at).add(at);
  }
  for (const [at, atom] of atoms.entries()) {
    if (groups.length > LIMITS.nestingDepth + 1) throw new PastLimit(TOO_DEEP);
    if (atom === "{" && paired.has(at)) groups.push([[[]]]);
    else if (paired.has(at)) close(groups.pop() ?? []);
    else if (atom === "," && groups.length > 1) groups.at(-1)?.push([[]]);
    else append([[atom]]);
  }
  return groups.flat(2);
}
