/** Writes, for each database, the SQL that the schema has gained since the last migration. */
import { writeFileSync } from "node:fs";
import { packagePath } from "@/lib/base/package-root";
import { DIALECTS } from "@/lib/store/types";
import { missingMigration } from "./schema";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the migration: npm run db:migration -- add-budgets");
const stamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);

for (const dialect of DIALECTS) {
  const sql = await missingMigration(dialect);
  const file = `prisma/migrations/${dialect}/${stamp}-${name}.sql`;
  if (sql) writeFileSync(packagePath(file), sql);
  console.log(sql ? `Wrote ${file}` : `The ${dialect} migrations already match the schema.`);
}
