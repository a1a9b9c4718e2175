export interface Position {
  line: number;
  column: number;
}

/** Something wrong with a file. An error stops it from being used; a warning does not. */
export interface Problem extends Position {
  severity: "error" | "warning";
  message: string;
}

/** A reader stops listing after this many. */
export const MOST_PROBLEMS = 100;

export const isError = (problem: Problem): boolean => problem.severity === "error";

/** The form that editors and CI logs link to its place. */
export function formatProblem(file: string, { line, column, severity, message }: Problem): string {
  // Messages quote the file, and its control characters must not drive the terminal.
  return `${file}:${line}:${column}: ${severity}: ${message.replace(/\p{Cc}/gu, " ")}`;
}
