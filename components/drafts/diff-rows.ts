import { structuredPatch } from "diff";

const DIFF_TIMEOUT_MS = 1000;

export interface Row {
  sign: "+" | "-" | " " | "gap";
  /** In the old text for a removed line, and otherwise in the new. */
  line: number;
  text: string;
  /** Where one line replaces one other, that other. */
  twin?: string;
}

/** How many characters two texts share at their start, and then at their end. */
export function sharedEnds(a: string, b: string): { head: number; tail: number } {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (tail < shortest - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return { head, tail };
}

/** The part of a replaced line that differs, out to whole words. Empty for any other line. */
export function differingSpan({ text, twin = text }: Row): [from: number, to: number] {
  const { head, tail } = sharedEnds(text, twin);
  let [from, to] = [head, text.length - tail];
  // A character outside the basic plane has two halves, which must stay together.
  const joins = (at: number): boolean =>
    from < to && /^[\w\ud800-\udfff]{2}$/.test(text.slice(at - 1, at + 1));
  while (joins(from)) from--;
  while (joins(to)) to++;
  return [from, to];
}

function wholly(sign: Row["sign"], text: string): Row[] {
  return text === ""
    ? []
    : text
        .trimEnd()
        .split("\n")
        .map((line, index) => ({ sign, line: index + 1, text: line }));
}

function withTwins(rows: Row[]): Row[] {
  for (const [at, row] of rows.entries()) {
    const next = rows[at + 1];
    if (row.sign !== "-" || next?.sign !== "+" || rows[at - 1]?.sign === "-" || rows[at + 2]?.sign === "+")
      continue;
    [row.twin, next.twin] = [next.text, row.text];
  }
  return rows;
}

/** The changed lines with some context. Texts too different to compare in time are shown whole. */
export function rowsOf(before: string, after: string): Row[] {
  const patch =
    before &&
    after &&
    structuredPatch("", "", before, after, undefined, undefined, { context: 3, timeout: DIFF_TIMEOUT_MS });
  if (!patch) return [...wholly("-", before), ...wholly("+", after)];
  return patch.hunks.flatMap(({ lines, oldStart, newStart }, index) => {
    let [oldLine, newLine] = [oldStart - 1, newStart - 1];
    const rows = lines.map((line): Row => {
      const sign = line[0] as Row["sign"];
      if (sign !== "+") oldLine++;
      if (sign !== "-") newLine++;
      return { sign, line: sign === "-" ? oldLine : newLine, text: line.slice(1) };
    });
    return withTwins(index === 0 ? rows : [{ sign: "gap", line: newStart, text: "⋯" }, ...rows]);
  });
}
