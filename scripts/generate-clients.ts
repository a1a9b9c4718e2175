/** Generates one Prisma client for each database from the one schema. */
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { packagePath } from "@/lib/base/package-root";
import { DIALECTS, type Dialect } from "@/lib/store/types";
import { schemaFor } from "./schema";

async function generate(dialect: Dialect): Promise<void> {
  const schema = packagePath(".cache", `${dialect}.prisma`);
  // The small query compiler is as quick here, and takes about 80 MiB less once V8 has optimised it.
  const generator = `generator client {
  provider = "prisma-client"
  compilerBuild = "small"
  output   = "../lib/store/generated/${dialect}"
}`;
  writeFileSync(schema, `${generator}\n${schemaFor(dialect)}`);
  const prisma = packagePath("node_modules/prisma/build/index.js");
  await promisify(execFile)(process.execPath, [prisma, "generate", "--schema", schema], {
    // Generating never runs the schema engine, but Prisma downloads one unless this names an executable.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
  });
}

mkdirSync(packagePath(".cache"), { recursive: true });
await Promise.all(DIALECTS.map(generate));
