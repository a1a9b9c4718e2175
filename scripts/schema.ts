import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { PrismaBetterSqlite3 } from "@prisma/adapter-better-sqlite3";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { packagePath } from "@/lib/base/package-root";
import { readMigrations } from "@/lib/store/migrations";
import type { Dialect } from "@/lib/store/types";

/** The models of `prisma/schema/`, as one schema for a dialect. */
export function schemaFor(dialect: Dialect): string {
  const directory = packagePath("prisma/schema");
  const models = readdirSync(directory).map((file) => readFileSync(join(directory, file), "utf8"));
  return [`datasource db {\n  provider = "${dialect}"\n}`, ...models].join("\n");
}

/** The WebAssembly schema engine, which needs no download. Node 20 cannot import it by its main entry. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const path = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const glue = await import(path);
  const { instance } = await WebAssembly.instantiate(readFileSync(path.replace(/js$/, "wasm")), {
    "./schema_engine_bg.js": glue,
  });
  // The engine reports a panic through this global, and would otherwise never answer.
  const set_message = (message: string): never => {
    throw new Error(message);
  };
  Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message } });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

const engineClass = loadEngine();

/** The SQL that would take a database made by the committed migrations to the schema. Empty if they match. */
export async function missingMigration(dialect: Dialect, schema = schemaFor(dialect)): Promise<string> {
  const factory =
    dialect === "sqlite" ? new PrismaBetterSqlite3({ url: ":memory:" }) : new PrismaPGlite(new PGlite());
  const database = await factory.connect();
  if (dialect === "postgresql") {
    // The engine needs the schema's name, which the PGlite adapter leaves out.
    database.getConnectionInfo = () => ({ schemaName: "public", supportsRelationJoins: true });
  }
  for (const { sql } of readMigrations(dialect)) await database.executeScript(sql);

  const { provider, adapterName } = factory;
  const connect = async (): Promise<typeof database> => database;
  const adapter = bindMigrationAwareSqlAdapterFactory({
    provider,
    adapterName,
    connect,
    connectToShadowDb: connect,
  });
  const engine = await (await engineClass).new(
    { datamodels: [["schema.prisma", schema]] },
    () => {},
    adapter,
  );
  const files = [{ path: "schema.prisma", content: schema }];
  const { stdout, exitCode } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  await database.dispose();
  return exitCode === 0 ? "" : (stdout ?? "");
}
