import { describe, expect, test } from "vitest";
import { DIALECTS } from "@/lib/store/types";
import { missingMigration, schemaFor } from "./schema";

describe.each(DIALECTS)("on %s", (dialect) => {
  test("the committed migrations produce the schema", async () => {
    expect(await missingMigration(dialect)).toBe("");
  });

  test("a model without a migration is noticed", async () => {
    const schema = `${schemaFor(dialect)}\nmodel Forgotten {\n  id Int @id\n}`;
    expect(await missingMigration(dialect, schema)).toContain('CREATE TABLE "Forgotten"');
  });
});
