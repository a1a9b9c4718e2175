import { compileGlob, hasWildcard } from "../match/glob";
import { isAbsolute, type Place } from "../paths";
import { hasUnknown } from "./unknown";

const BRACKET = /\[[!^]?\]?(?:\[:\w+:\]|[^\]/[])*\]/g;

export const isWild = (text: string): boolean =>
  hasWildcard(text) || (text.includes("[") && text.search(BRACKET) !== -1);

/** A bracket is read as any one character, and case is ignored, which can only find more. */
const matcherFor = (segment: string): ((name: string) => boolean) =>
  compileGlob(segment.replace(BRACKET, "?").toLowerCase());

/**
 * The files that a path's wildcards match on the disk. Quoted wildcards count too, as programs such as
 * git and find expand them for themselves.
 */
export function expandWildcards(path: string, place: Place): string[] {
  const { disk, effort } = place;
  if (!disk || !isWild(path) || !isAbsolute(path) || hasUnknown(path)) return [];
  const [root = "", ...segments] = path.split("/");
  const lastWild = segments.findLastIndex(isWild);
  let found = [root];
  for (const [index, segment] of segments.entries()) {
    if (index > lastWild || !isWild(segment)) {
      effort.spend(found.length);
      found = found.map((directory) => `${directory}/${segment}`);
      continue;
    }
    const matches = matcherFor(segment);
    const seesHidden = /^[.[]/.test(segment);
    const below = found.flatMap((directory) => {
      // Older shells let `.?/` stand for the parent.
      const names = place.list(directory || "/").concat(index < segments.length - 1 ? [".."] : []);
      effort.spend(names.length);
      return names
        .filter((name) => (seesHidden || name[0] !== ".") && matches(name.toLowerCase()))
        .map((name) => `${directory}/${name}`);
    });
    found = segment === "**" ? [...found, ...below] : below;
  }
  return found;
}
