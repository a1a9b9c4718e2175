import { distance } from "fastest-levenshtein";

const LONGEST_NAME = 100;

/** Names the likeliest intended word, or else all of them. */
export function suggest(word: string, names: readonly string[]): string {
  const typed = word.slice(0, LONGEST_NAME).toLowerCase();
  const [best] = names
    .map((name) => ({ name, edits: distance(typed, name.toLowerCase()) }))
    .filter(
      ({ name, edits }) => edits <= Math.max(2, typed.length / 3) || name.toLowerCase().startsWith(typed),
    )
    .sort((a, b) => a.edits - b.edits);
  return best ? `did you mean "${best.name}"?` : `use one of: ${names.join(", ")}`;
}
