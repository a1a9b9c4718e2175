/** Past this many, an expression is left to RE2 alone. */
const MOST_GLOBS = 16;

const PIECE = /\((?:\?:)?([^()]*)\)(\?)?|\\s\+?| \+|(\.[*+])|\\([./-])|([\w =/:,@~-])/gy;

const WILDCARDS: Record<string, string> = { ".*": "*", ".+": "?*" };

function spellings(expression: string): string[] | undefined {
  let globs = [""];
  let read = 0;
  for (const [piece, group, optional, any = "", escaped, plain] of expression.matchAll(PIECE)) {
    const options = group?.split("|").map(spellings) ?? [[escaped ?? plain ?? WILDCARDS[any] ?? " "]];
    if (!options.every((option) => option !== undefined)) return undefined;
    const endings = options.flat().concat(optional ? [""] : []);
    if (globs.length * endings.length > MOST_GLOBS) return undefined;
    globs = globs.flatMap((glob) => endings.map((ending) => glob + ending));
    read += piece.length;
  }
  return read === expression.length ? globs : undefined;
}

/**
 * The globs that say what a simple expression says of a program's arguments: `git push (-f|--mirror).*`
 * is two. None if it uses more than words, spaces, `.*` and plain groups.
 */
export function globsOf(expression: string): string[] {
  const globs = spellings(expression.replace(/^\^|\$$/g, "")) ?? [];
  // One that spells a command out in full, without a flag, has no other spelling to find.
  return globs.filter((glob) => /^[\w.-]+ .*[^ *?]/.test(glob) && /\*| -/.test(glob));
}
