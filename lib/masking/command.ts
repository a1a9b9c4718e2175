import { Effort, PastLimit } from "@/lib/policy/effort";
import { Place } from "@/lib/policy/paths";
import { readShell } from "@/lib/policy/shell/read";
import { findSecrets, MASK, replaceSpans } from "./mask";
import { isOpaque } from "./values";

const standIn = (position: number): string => `masked${position}value`;
const STAND_IN = /masked(\d+)value/g;

/** The names of the programs that a line could start, and the files that it could change. */
function decisiveWords(line: string): string[] | undefined {
  try {
    const { commands, redirections, error } = readShell(
      line,
      new Place({ user: "", roles: [] }, { kind: "tool.pre" }, new Effort()),
    );
    if (error) return undefined;
    const run = commands.filter(({ standing }) => standing !== "guessed");
    const changed = [...redirections, ...run.flatMap(({ files }) => files)].filter(
      ({ access }) => access !== "read",
    );
    return [...run.map(({ words }) => words[0]?.value ?? ""), ...changed.map(({ path }) => path)];
  } catch (error) {
    if (error instanceof PastLimit) return undefined;
    throw error;
  }
}

/**
 * Masks a command for the person who approves it. Patterns can be fooled by quoting and wrappers, so the
 * line is also read as a shell would, and a value that would be run or written to stays in sight.
 */
export function maskCommand(line: string): string {
  const spans = findSecrets(line);
  if (spans.length === 0) return line;
  const decisive = decisiveWords(replaceSpans(line, spans, standIn));
  const needed = new Set(
    Array.from(decisive?.join(" ").matchAll(STAND_IN) ?? [], (match) => Number(match[1])),
  );
  const hidden = spans.filter(({ start, end }, position) => {
    const value = line.slice(start, end);
    // Random text names nothing, unless it is a path.
    const saysNothing = isOpaque(value.replaceAll(".", "")) && !value.includes("/");
    return saysNothing || (decisive !== undefined && !needed.has(position));
  });
  return replaceSpans(line, hidden, () => MASK);
}
