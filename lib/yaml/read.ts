import { LineCounter } from "yaml";
import type { ZodType } from "zod";
import { LIMITS } from "@/lib/base/limits";
import { describeIssue, findingsOf } from "./issues";
import { MOST_PROBLEMS, type Position, type Problem } from "./problem";
import { type Chunk, splitDocuments } from "./split";
import { offsetOf, parseTree, SyntaxFault, toValue } from "./tree";

export { formatProblem, isError, type Problem } from "./problem";

export interface YamlDocument<T> {
  value: T;
  /** This document's own text, with its comments. */
  source: string;
  /** Where a value is in the file. `linesInto` goes that many lines down a `|` block. */
  locate(path: readonly PropertyKey[], linesInto?: number): Position;
}

export interface YamlFile<T> {
  /** The documents that are valid. */
  documents: YamlDocument<T>[];
  problems: Problem[];
}

const errorAt = (position: Position, message: string): Problem => ({
  severity: "error",
  message,
  ...position,
});

function positionsIn({ text, linesBefore }: Chunk): (offset: number) => Position {
  const lines = new LineCounter();
  return (offset) => {
    if (lines.lineStarts.length === 0) {
      lines.addNewLine(0);
      for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
    }
    const { line, col } = lines.linePos(offset);
    return { line: line + linesBefore, column: col };
  };
}

function readDocument<T>(chunk: Chunk, schema: ZodType<T>): YamlDocument<T> | Problem[] {
  const { text, source } = chunk;
  const positionOf = positionsIn(chunk);
  if (Buffer.byteLength(text) > LIMITS.documentBytes) {
    return [errorAt(positionOf(0), "the document is larger than the limit of 1 MiB; split it into several")];
  }
  try {
    const tree = parseTree(text);
    const parsed = schema.safeParse(toValue(tree), { error: describeIssue });
    if (!parsed.success) {
      return parsed.error.issues
        .slice(0, MOST_PROBLEMS)
        .flatMap((issue) => findingsOf(issue))
        .slice(0, MOST_PROBLEMS)
        .map(({ path, at, message }) => errorAt(positionOf(offsetOf(tree, path, at)), message))
        .sort((a, b) => a.line - b.line || a.column - b.column);
    }
    const locate = (path: readonly PropertyKey[], linesInto = 0): Position => {
      const offset = offsetOf(tree, path, "value");
      const position = positionOf(offset);
      if (linesInto === 0 || text[offset] !== "|") return position;
      const indent = /\n( *)\S/.exec(text.slice(offset))?.[1] ?? "";
      return { line: position.line + linesInto, column: indent.length + 1 };
    };
    return { value: parsed.data, source, locate };
  } catch (error) {
    if (error instanceof SyntaxFault) return [errorAt(positionOf(error.offset), error.message)];
    throw error;
  }
}

function refusalOf(text: string): string | undefined {
  if (text.length > LIMITS.messageBytes)
    return "the file is larger than the limit of 16 MiB (1 MiB a document)";
  if (/[\0\uFFFD]/.test(text)) return "the file is not UTF-8 text; save it as UTF-8";
  return undefined;
}

/** Reads a YAML or JSON file that a person wrote, and checks each of its documents against a schema. */
export function readYaml<T>(text: string, schema: ZodType<T>): YamlFile<T> {
  const refusal = refusalOf(text);
  if (refusal) return { documents: [], problems: [errorAt({ line: 1, column: 1 }, refusal)] };

  const file: YamlFile<T> = { documents: [], problems: [] };
  for (const chunk of splitDocuments(text.replace(/^\uFEFF/gm, "").replace(/\r\n?/g, "\n"))) {
    const read = readDocument(chunk, schema);
    if (Array.isArray(read)) file.problems.push(...read);
    else file.documents.push(read);
    if (file.problems.length >= MOST_PROBLEMS) break;
  }
  return file;
}
