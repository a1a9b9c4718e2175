import type { Dialect, Rows, SqlValue } from "./types";

/** Below both databases' limits on parameters in one statement. */
const MAX_PARAMETERS = 30_000;

export interface Statement {
  sql: string;
  parameters: SqlValue[];
}

export function insertSql(
  dialect: Dialect,
  { table, columns }: Pick<Rows, "table" | "columns">,
  rowCount: number,
): string {
  let index = 0;
  const placeholder = (): string => (dialect === "sqlite" ? "?" : `$${++index}`);
  const tuples = Array.from({ length: rowCount }, () => `(${columns.map(placeholder).join()})`);
  return `INSERT INTO "${table}" ("${columns.join('","')}") VALUES ${tuples.join()}`;
}

/** As few multi-row INSERTs as hold the rows. */
export function insertStatements(dialect: Dialect, rows: Rows): Statement[] {
  const rowsEach = Math.floor(MAX_PARAMETERS / rows.columns.length);
  return Array.from({ length: Math.ceil(rows.values.length / rowsEach) }, (_, index) => {
    const values = rows.values.slice(index * rowsEach, (index + 1) * rowsEach);
    return { sql: insertSql(dialect, rows, values.length), parameters: values.flat() };
  });
}
