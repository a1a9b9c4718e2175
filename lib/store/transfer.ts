import { Refusal } from "@/lib/base/errors";
import type { Rows } from "./types";

/** Rows in the form that both databases read: times as milliseconds since 1970, booleans as 0 and 1. */
export interface TablePage extends Rows {
  values: (string | number | null)[][];
}

/** Copies a whole database without Prisma, so that it works on the schema of any release. */
export interface Transfer {
  /** The last migration's name, then every table, all as of one moment and while servers go on writing. */
  dump(): AsyncGenerator<string | TablePage>;
  /** Fills an empty database, at the schema of that migration, with all of the pages or none. */
  load(migration: string, pages: AsyncIterable<TablePage>, finalSql: string): Promise<void>;
}

/** A row may hold megabytes, and a page has to fit in one string. */
export const ROWS_IN_A_PAGE = 20;

export const notEmpty = (): Refusal =>
  new Refusal("CONFLICT", "A restore never overwrites data. Give it a new --data-dir, or an empty database.");
