import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { type CaseResult, runCases } from "@/lib/policy/cases";
import { compilePolicy } from "@/lib/policy/compile";
import { loadPolicy, type Policy } from "@/lib/policy/load";
import type { PolicySet } from "@/lib/policy/policy-set";
import { caseSchema } from "@/lib/policy/schemas";
import { formatProblem, isError, readYaml, type YamlDocument } from "@/lib/yaml/read";
import { type ParsedDocuments, parseDocuments } from "./parse";

const PROFILES = ["standalone", "enterprise"] as const;
export type Profile = (typeof PROFILES)[number];

const tableSchema = z.strictObject({
  profile: z.enum(PROFILES).default("standalone"),
  policies: z
    .array(
      z.union([z.string(), z.strictObject({ file: z.string() })], "expected YAML text, or { file: path }"),
    )
    .default([]),
  cases: z.array(caseSchema).min(1, "a table needs at least one case"),
});

type Table = YamlDocument<z.output<typeof tableSchema>>;
type ReadFile = (path: string) => Promise<string>;

export interface TestRun {
  results: CaseResult[];
  /** What kept cases from running, each with its file and position. */
  errors: string[];
}

export const policySetsIn = ({ documents }: ParsedDocuments): PolicySet[] =>
  documents.flatMap(({ value }) => (value.kind === "PolicySet" ? [value] : []));

export function policyUnder(profile: Profile, sets: readonly PolicySet[]): Policy {
  return loadPolicy(compilePolicy(sets, { localDefault: profile === "enterprise" ? "deny" : "allow" }));
}

async function runTable({ value, locate }: Table, file: string, read: ReadFile): Promise<TestRun> {
  const sets: PolicySet[] = [];
  const errors: string[] = [];
  for (const [index, source] of value.policies.entries()) {
    const failAt = (message: string, line?: number, column = 1): void => {
      const start = locate(["policies", index], line);
      errors.push(
        formatProblem(file, { severity: "error", message, ...start, column: start.column + column - 1 }),
      );
    };
    try {
      const path = typeof source === "string" ? undefined : resolve(dirname(file), source.file);
      const parsed = parseDocuments(path === undefined ? String(source) : await read(path));
      for (const problem of parsed.problems.filter(isError)) {
        if (path === undefined) failAt(problem.message, problem.line, problem.column);
        else errors.push(formatProblem(path, problem));
      }
      if (parsed.documents.length + parsed.problems.length === 0) failAt("this policy is empty");
      for (const set of policySetsIn(parsed)) {
        const { name } = set.metadata;
        if (sets.some(({ metadata }) => metadata.name === name)) failAt(`PolicySet "${name}" is given twice`);
        sets.push(set);
      }
    } catch (error) {
      failAt(messageOf(error));
    }
  }
  return {
    errors,
    results: errors.length > 0 ? [] : runCases(value.cases, policyUnder(value.profile, sets)),
  };
}

/** Runs a file of decision tables, or the `tests` of the PolicySets in a file of documents. */
export async function runTestFile(file: string, read: ReadFile, profile: Profile): Promise<TestRun> {
  const text = await read(file);
  const tables = readYaml(text, tableSchema);
  const holdsDocuments =
    tables.problems.length > 0 && readYaml(text, z.object({ apiVersion: z.string() })).documents.length > 0;
  const documents = holdsDocuments ? parseDocuments(text) : undefined;
  const errors = (documents ?? tables).problems
    .filter(isError)
    .map((problem) => formatProblem(file, problem));
  if (errors.length > 0) return { errors, results: [] };

  const sets = documents ? policySetsIn(documents) : [];
  const results = runCases(
    sets.flatMap(({ spec }) => spec.tests ?? []),
    policyUnder(profile, sets),
  );
  const runs: TestRun[] = [{ errors, results }];
  for (const table of tables.documents) runs.push(await runTable(table, file, read));
  const run = { errors: runs.flatMap((it) => it.errors), results: runs.flatMap((it) => it.results) };
  if (run.errors.length + run.results.length === 0)
    run.errors.push(`${file} has no cases. Give a decision table, or a PolicySet with spec.tests.`);
  return run;
}
