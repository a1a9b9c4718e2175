/** The text of one document in a file. */
export interface Chunk {
  text: string;
  /** How many lines of the file come before it. */
  linesBefore: number;
  /** The text, after any comments that stood alone above its `---`. */
  source: string;
}

// YAML reserves these at the start of a line even inside a scalar, so no parser is needed to find them.
const MARKER = /(?<=^|\n)(?:---|\.\.\.)(?=[ \t\n]|$)/;
const CONTENT = /(?:^|\n)(?!%)[ \t]*[^\s#]/;

/** Cuts a file into documents, so that each is measured before it is parsed. Empty ones are left out. */
export function splitDocuments(file: string): Chunk[] {
  const chunks: Chunk[] = [];
  let linesBefore = 0;
  let heading = "";
  for (const [index, piece] of file.split(MARKER).entries()) {
    const text = index === 0 ? piece : `   ${piece}`;
    const own = text.replace(/^\s*\n/, "");
    if (CONTENT.test(text)) {
      chunks.push({ text, linesBefore, source: `${heading}${own.trimEnd()}\n` });
      heading = "";
    } else if (own.includes("#")) heading += `${own.replace(/^%.*\n/gm, "").trim()}\n`;
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) linesBefore++;
  }
  return chunks;
}
