import { visible } from "@/lib/base/visible";

export interface JsonOption {
  json?: boolean;
}

export type Cell = string | number | boolean | Date | null | undefined | readonly string[];

/** Anything may be an agent's text, so nothing reaches the terminal as a control character. */
export function print(text: string): void {
  console.log(visible(text));
}

/** JSON escapes the C0 controls only, and a terminal obeys the C1 ones too. */
export function escapeControls(json: string): string {
  return json.replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

export function printJson(value: unknown, indent = 2): void {
  console.log(escapeControls(JSON.stringify(value, null, indent)));
}

export function cellText(cell: Cell): string {
  if (cell instanceof Date) return cell.toISOString().replace(/\.\d+Z$/, "Z");
  const text = Array.isArray(cell) ? cell.join(", ") : String(cell ?? "");
  return visible(text).replace(/[\t\n]/g, " ") || "-";
}

function printAligned(lines: string[][]): void {
  const widths: number[] = [];
  for (const line of lines) {
    for (const [column, text] of line.entries()) widths[column] = Math.max(widths[column] ?? 0, text.length);
  }
  const aligned = lines.map((line) =>
    line
      .map((text, column) => text.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  console.log(aligned.join("\n"));
}

/** A table with one column for each heading, or the rows themselves under `--json`. */
export function printList<Row>(
  options: JsonOption,
  rows: readonly Row[],
  columns: Record<string, (row: Row) => Cell>,
): void {
  if (options.json) printJson(rows);
  else if (rows.length === 0) console.log("None.");
  else
    printAligned([
      Object.keys(columns),
      ...rows.map((row) => Object.values(columns).map((cell) => cellText(cell(row)))),
    ]);
}

/** One labelled line for each field, or the value itself under `--json`. */
export function printFields(options: JsonOption, value: unknown, fields: Record<string, Cell>): void {
  if (options.json) printJson(value);
  else printAligned(Object.entries(fields).map(([label, cell]) => [label, cellText(cell)]));
}
