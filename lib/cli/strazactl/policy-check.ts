import { messageOf, Refusal } from "@/lib/base/errors";
import { parseDocuments } from "@/lib/documents/parse";
import { type Profile, runTestFile, type TestRun } from "@/lib/documents/table";
import { formatProblem, isError, type Problem } from "@/lib/yaml/problem";
import { readInput } from "../input";
import { type JsonOption, print, printJson } from "../output";
import { filesAt } from "./document-files";

interface FileOption {
  file?: string[];
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function filesOf(named: readonly string[], { file = [] }: FileOption): string[] {
  if (named.length + file.length === 0) throw new Refusal("BAD_REQUEST", "Name at least one file.");
  return [...new Set([...named, ...file].flatMap(filesAt))];
}

export async function validate(
  named: string[],
  options: FileOption & JsonOption & { strict?: boolean },
): Promise<void> {
  const found: (Problem & { file: string })[] = [];
  let valid = 0;
  for (const path of filesOf(named, options)) {
    const file = path === "-" ? "<stdin>" : path;
    const { documents, problems } = parseDocuments(await readInput(path));
    if (documents.length + problems.length === 0) {
      const message = "there is no document here; each needs apiVersion, kind, metadata and spec";
      problems.push({ severity: "error", message, line: 1, column: 1 });
    }
    valid += documents.length;
    for (const problem of problems) found.push({ file, ...problem });
  }
  const errors = found.filter(isError).length;
  if ((options.strict ? found.length : errors) > 0) process.exitCode = 1;
  if (options.json) return printJson(found);
  for (const problem of found) console.error(formatProblem(problem.file, problem));
  print(
    `${counted(valid, "valid document")}, ${counted(errors, "error")}, ${counted(found.length - errors, "warning")}`,
  );
}

export async function test(
  named: string[],
  options: FileOption & { profile: Profile; verbose?: boolean },
): Promise<void> {
  let passed = 0;
  let failed = 0;
  for (const file of filesOf(named, options)) {
    const { results, errors } = await runTestFile(file, readInput, options.profile).catch(
      (error): TestRun => ({ results: [], errors: [messageOf(error)] }),
    );
    for (const error of errors) console.error(error);
    // A table that cannot run has not passed.
    if (errors.length > 0) failed++;
    for (const { name, decision, mismatches } of results) {
      if (mismatches.length === 0) {
        passed++;
        if (options.verbose) print(`ok    ${file}: ${name}`);
        continue;
      }
      failed++;
      const details = decision.effect === "deny" ? [...mismatches, decision.reason] : mismatches;
      print([`FAIL  ${file}: ${name}`, ...details].join("\n      "));
    }
  }
  print(`${passed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
}
