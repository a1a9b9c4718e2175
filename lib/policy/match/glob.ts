export type Matcher = (subject: string) => boolean;

/** Globs over paths, where `*` and `?` stop at a slash, or over any other text. */
type Dialect = "path" | "text";

const TOKENS: Record<Dialect, RegExp> = { path: /((?<=^|\/)\*\*+\/|\*+|\?)/, text: /(\*+|\?)/ };

export const hasWildcard = (glob: string): boolean => glob.includes("*") || glob.includes("?");

/** The text that every match starts with. */
export function literalPrefix(glob: string): string {
  const wildcard = glob.search(/[*?]/);
  return wildcard === -1 ? glob : glob.slice(0, wildcard);
}

/** From the offsets at which the tokens so far can end, the offsets at which one more can. */
function advance(reached: Uint8Array, token: string, subject: string, dialect: Dialect): Uint8Array {
  const next = new Uint8Array(reached.length);
  const stopsAtSlash = dialect === "path" && token.length === 1;
  const wholeDirectories = token.endsWith("*/");
  let open = false;
  for (let at = 0; at < reached.length; at++) {
    const blocked = stopsAtSlash && subject[at] === "/";
    if (token[0] === "*") {
      if (reached[at] || (open && (!wholeDirectories || subject[at - 1] === "/"))) next[at] = 1;
      open = (open || reached[at] === 1) && !blocked;
    } else if (!reached[at]) continue;
    else if (token === "?") {
      if (!blocked) next[at + ((subject.codePointAt(at) ?? 0) > 0xffff ? 2 : 1)] = 1;
    } else if (subject.startsWith(token, at)) next[at + token.length] = 1;
  }
  return next;
}

/** Matches a whole subject in one pass for each token, and never backtracks. */
export function compileGlob(glob: string, dialect: Dialect = "text"): Matcher {
  if (!hasWildcard(glob)) return (subject) => subject === glob;
  const tokens = glob.split(TOKENS[dialect]);
  const literals = tokens.filter((_, index) => index % 2 === 0);
  const prefix = literals[0] ?? "";
  const suffix = literals.at(-1) ?? "";
  const onlyStars = dialect === "text" ? !glob.includes("?") : tokens.length === 3 && tokens[1] === "**";
  const middle = literals.slice(1, -1);

  return (subject) => {
    if (!subject.startsWith(prefix) || !subject.endsWith(suffix)) return false;
    let at = prefix.length;
    for (const literal of middle) {
      at = subject.indexOf(literal, at);
      if (at === -1) return false;
      at += literal.length;
    }
    if (at > subject.length - suffix.length) return false;
    if (onlyStars) return true;

    let reached: Uint8Array = new Uint8Array(subject.length + 1);
    reached[0] = 1;
    for (const token of tokens) if (token !== "") reached = advance(reached, token, subject, dialect);
    return reached[subject.length] === 1;
  };
}
