import { existsSync, renameSync, rmSync } from "node:fs";
import Database from "better-sqlite3";
import { Refusal } from "@/lib/base/errors";
import { insertSql } from "./insert";
import { migrate } from "./sqlite";
import { notEmpty, ROWS_IN_A_PAGE, type TablePage, type Transfer } from "./transfer";

const TABLES = `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' AND name != '_migrations'`;

function* pagesOf(connection: Database.Database, table: string): Generator<TablePage> {
  const select = connection.prepare<[], TablePage["values"][number]>(`SELECT * FROM "${table}"`).raw();
  const columns = select.columns().map((column) => column.name);
  const values: TablePage["values"] = [];
  for (const row of select.iterate()) {
    if (values.push(row) === ROWS_IN_A_PAGE) yield { table, columns, values: values.splice(0) };
  }
  if (values.length > 0) yield { table, columns, values };
}

export function sqliteTransfer(file: string): Transfer {
  return {
    async *dump() {
      if (!existsSync(file))
        throw new Refusal("NOT_FOUND", `There is no database at ${file}. Check --data-dir.`);
      const connection = new Database(file, { readonly: true });
      try {
        connection.exec("BEGIN");
        yield String(connection.prepare('SELECT max("name") FROM "_migrations"').pluck().get());
        for (const table of connection.prepare<[], string>(TABLES).pluck().all())
          yield* pagesOf(connection, table);
      } finally {
        connection.close();
      }
    },

    async load(migration, pages, finalSql) {
      if (existsSync(file) || existsSync(`${file}-wal`)) throw notEmpty();
      const partial = `${file}.restoring`;
      rmSync(partial, { force: true });
      const connection = new Database(partial);
      try {
        migrate(connection, migration);
        connection.exec("BEGIN; PRAGMA defer_foreign_keys = ON");
        for await (const page of pages) {
          const insert = connection.prepare(insertSql("sqlite", page, 1));
          for (const row of page.values) insert.run(row);
        }
        connection.exec(`${finalSql}; COMMIT`).close();
        renameSync(partial, file);
      } finally {
        connection.close();
        rmSync(partial, { force: true });
      }
    },
  };
}
