import { Client, types } from "pg";
import { insertStatements } from "./insert";
import { migrate } from "./postgres";
import { notEmpty, ROWS_IN_A_PAGE, type TablePage, type Transfer } from "./transfer";

const { BOOL, INT8, TIMESTAMP } = types.builtins;
const TABLES = "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()";

async function connect(url: string): Promise<Client> {
  const client = new Client(url);
  client.setTypeParser(BOOL, (text) => Number(text === "t"));
  client.setTypeParser(INT8, Number);
  client.setTypeParser(TIMESTAMP, (text) => Date.parse(`${text.replace(" ", "T")}Z`));
  await client.connect();
  return client;
}

async function* pagesOf(client: Client, table: string): AsyncGenerator<TablePage> {
  await client.query(`DECLARE dump NO SCROLL CURSOR FOR SELECT * FROM "${table}"`);
  for (;;) {
    const { fields, rows } = await client.query({
      text: `FETCH ${ROWS_IN_A_PAGE} FROM dump`,
      rowMode: "array",
    });
    if (rows.length === 0) break;
    yield { table, columns: fields.map((field) => field.name), values: rows };
  }
  await client.query("CLOSE dump");
}

async function insertPage(client: Client, page: TablePage): Promise<void> {
  const { fields } = await client.query(`SELECT "${page.columns.join('","')}" FROM "${page.table}" LIMIT 0`);
  const values = page.values.map((row) =>
    row.map((value, index) =>
      value !== null && fields[index]?.dataTypeID === TIMESTAMP ? new Date(value).toISOString() : value,
    ),
  );
  for (const { sql, parameters } of insertStatements("postgresql", { ...page, values })) {
    await client.query(sql, parameters);
  }
}

/** Runs the statement that a query writes for each of its rows. */
async function runEach(client: Client, query: string): Promise<void> {
  for (const { sql } of (await client.query<{ sql: string }>(query)).rows) await client.query(sql);
}

const setForeignKeys = (mode: string): string => `
  SELECT format('ALTER TABLE %s ALTER CONSTRAINT %I ${mode}', conrelid::regclass, conname) AS sql
  FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`;

const CATCH_UP_SEQUENCES = `
  SELECT format('SELECT setval(pg_get_serial_sequence(%L, %L), max(%I)) FROM %I',
    quote_ident(table_name), column_name, column_name, table_name) AS sql
  FROM information_schema.columns WHERE table_schema = current_schema() AND column_default LIKE 'nextval%'`;

export function postgresTransfer(url: string): Transfer {
  return {
    async *dump() {
      const client = await connect(url);
      try {
        await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        yield String((await client.query('SELECT max("name") AS name FROM "_migrations"')).rows[0].name);
        for (const { name } of (await client.query<{ name: string }>(TABLES)).rows) {
          if (name !== "_migrations") yield* pagesOf(client, name);
        }
      } finally {
        await client.end();
      }
    },

    async load(migration, pages, finalSql) {
      const client = await connect(url);
      try {
        await client.query("BEGIN");
        if ((await client.query(TABLES)).rows.length > 0) throw notEmpty();
        await migrate(client, migration);
        // Tables arrive in any order, so foreign keys are checked at the end.
        await runEach(client, setForeignKeys("DEFERRABLE INITIALLY DEFERRED"));
        for await (const page of pages) await insertPage(client, page);
        await client.query("SET CONSTRAINTS ALL IMMEDIATE");
        await runEach(client, setForeignKeys("NOT DEFERRABLE"));
        await runEach(client, CATCH_UP_SEQUENCES);
        await client.query(`${finalSql}; COMMIT`);
      } finally {
        await client.end();
      }
    },
  };
}
