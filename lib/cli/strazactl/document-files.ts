import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { Refusal } from "@/lib/base/errors";
import { idOf, joinSources, keyOf } from "@/lib/drafts/keys";
import { formatProblem, isError } from "@/lib/yaml/problem";
import { readInput } from "../input";

export function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name));
  if (names.length === 0)
    throw new Refusal("NOT_FOUND", `${path} holds no .yaml, .yml or .json file. Check the path.`);
  return names.sort().map((name) => join(path, name));
}

/** The documents of these files and directories as one text. Problems are printed by file, line and column. */
async function readDocumentFiles(paths: readonly string[] = []): Promise<string> {
  const { parseDocuments } = await import("@/lib/documents/parse");
  const found = new Map<string, { file: string; source: string }>();
  let errors = 0;
  for (const path of new Set(paths.flatMap(filesAt))) {
    const file = path === "-" ? "<stdin>" : path;
    const { documents, problems } = parseDocuments(await readInput(path));
    for (const problem of problems) console.error(formatProblem(file, problem));
    errors += problems.filter(isError).length;
    for (const { value, source } of documents) {
      const key = keyOf(idOf(value));
      const earlier = found.get(key);
      if (earlier)
        throw new Refusal(
          "BAD_REQUEST",
          `${key} is in both ${earlier.file} and ${file}. Rename or remove one.`,
        );
      found.set(key, { file, source });
    }
  }
  if (errors > 0)
    throw new Refusal(
      "BAD_REQUEST",
      `Nothing was changed. Fix the ${errors === 1 ? "error" : `${errors} errors`} above first.`,
    );
  if (paths.length > 0 && found.size === 0) {
    throw new Refusal(
      "BAD_REQUEST",
      `There is no document in ${paths.join(", ")}. Each needs apiVersion, kind, metadata and spec.`,
    );
  }
  return joinSources([...found.values()].map(({ source }) => source));
}

export interface ContentOptions {
  file?: string[];
  remove?: string[];
}

/** The two options with which a command names a draft's content. */
export function withContentOptions(command: Command): Command {
  return command
    .option("-f, --file <paths...>", "files or directories of documents, or - for standard input")
    .option("--remove <documents...>", "live documents to remove, each as Kind/name");
}

export async function readContent({
  file,
  remove = [],
}: ContentOptions): Promise<{ text: string; removals: string[] }> {
  if (!file && remove.length === 0)
    throw new Refusal("BAD_REQUEST", "Name the documents with -f FILE, or --remove Kind/name.");
  return { text: await readDocumentFiles(file), removals: remove };
}
