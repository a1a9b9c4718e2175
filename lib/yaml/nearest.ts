import { distance } from "fastest-levenshtein";

const LONGEST_NAME = 100;

/** The name that a word is likeliest to be a slip for, if any is close. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  const typed = word.slice(0, LONGEST_NAME).toLowerCase();
  const [best] = names
    .map((name) => ({ name, edits: distance(typed, name.toLowerCase()) }))
    .filter(
      ({ name, edits }) => edits <= Math.max(2, typed.length / 3) || name.toLowerCase().startsWith(typed),
    )
    .sort((a, b) => a.edits - b.edits);
  return best?.name;
}

/** Names the likeliest intended word, or else all of them. */
export function suggest(word: string, names: readonly string[]): string {
  const meant = nearest(word, names);
  return meant ? `did you mean "${meant}"?` : `use one of: ${names.join(", ")}`;
}
