/** Stands in a path for any item of a list. */
export const ITEM = "[]";

/** Where the cursor is in a document that may be half written. */
export interface Place {
  /** The `kind` of the document around it, once that is typed. */
  kind?: string;
  /** The mapping or value that is being written. */
  path: string[];
  /** Only a value can come here, as after `effect: `. Otherwise a key can. */
  isValue: boolean;
  /** The keys that its mapping already has. */
  siblings: string[];
}

interface Level {
  column: number;
  name: string;
}

const LINE = /^( *)((?:- +)*)(?:([\w.-]+):(?: +|$))?(.*)$/;
const FLOW_TOKEN = /"(?:[^"\\]|\\.)*"?|'[^']*'?|[\w.-]+:(?= |$)|[[\]{},]|(?<=^| )#/g;

/** The keys and list items that are open after a line. Indentation is enough, and works on broken YAML. */
function descend(levels: Level[], line: string): { rest: string; key?: string } {
  const [, spaces = "", dashes = "", key, rest = ""] = LINE.exec(line) ?? [];
  // A list may start in its key's own column.
  const closes = ({ column, name }: Level): boolean =>
    column > spaces.length || (column === spaces.length && (!dashes || name === ITEM));
  levels.length = levels.findLastIndex((level) => !closes(level)) + 1;
  for (const { index } of dashes.matchAll(/-/g)) levels.push({ column: spaces.length + index, name: ITEM });
  if (key) levels.push({ column: spaces.length + dashes.length, name: key });
  return { rest, key };
}

/** Follows brackets and braces on the cursor's own line. Gives nothing inside a comment. */
function inFlow(
  path: string[],
  rest: string,
  afterKey: boolean,
): Pick<Place, "path" | "isValue"> | undefined {
  const open: { isList: boolean; key?: string }[] = [];
  for (const [token] of rest.matchAll(FLOW_TOKEN)) {
    const top = open.at(-1);
    if (token === "#") return undefined;
    if (token === "[" || token === "{") open.push({ isList: token === "[" });
    else if (token === "]" || token === "}") open.pop();
    else if (top && token === ",") top.key = undefined;
    else if (top && /^[\w.-]+:$/.test(token)) top.key = token.slice(0, -1);
  }
  const top = open.at(-1);
  return {
    path: [...path, ...open.flatMap(({ isList, key }) => (isList ? ITEM : (key ?? [])))],
    isValue: top ? top.isList || top.key !== undefined : afterKey,
  };
}

const isContent = (line: string): boolean => /^\s*[^\s#]/.test(line);

export function placeAt(text: string, offset: number): Place | undefined {
  const above = (
    text
      .slice(0, offset)
      .split(/^---.*\n/m)
      .at(-1) ?? ""
  ).split("\n");
  const current = above.pop() ?? "";
  const below = text.slice(offset).split(/^---/m, 1).join().split("\n").slice(1);

  const levels: Level[] = [];
  const keysUnder = new Map<Level | undefined, string[]>();
  const read = (line: string): void => {
    const { key } = descend(levels, line);
    if (key) keysUnder.set(levels.at(-2), [...(keysUnder.get(levels.at(-2)) ?? []), key]);
  };
  above.filter(isContent).forEach(read);
  const { rest, key } = descend(levels, current);
  const parent = levels.at(-1);
  const place = inFlow(
    levels.map(({ name }) => name),
    rest,
    key !== undefined,
  );
  below.filter(isContent).forEach(read);

  const kind = [...above, ...below].map((line) => /^kind: *["']?(\w+)/.exec(line)?.[1]).find(Boolean);
  return place && { ...place, kind, siblings: keysUnder.get(parent) ?? [] };
}
