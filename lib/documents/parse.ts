import { lintPolicySet } from "@/lib/policy/lint";
import { isError, type Problem, readYaml, type YamlDocument } from "@/lib/yaml/read";
import { type Document, documentSchema } from "./kinds";

export interface ParsedDocuments {
  /** The documents without an error. */
  documents: Pick<YamlDocument<Document>, "value" | "source">[];
  problems: Problem[];
}

function lint({ value, locate }: YamlDocument<Document>): Problem[] {
  if (value.kind !== "PolicySet") return [];
  return lintPolicySet(value).map(({ severity, message, path, line }) => ({
    severity,
    message,
    ...locate(["spec", ...path], line),
  }));
}

/** Reads a file of documents of any kinds, and makes every check that needs no server. */
export function parseDocuments(text: string): ParsedDocuments {
  const read = readYaml(text, documentSchema);
  const parsed: ParsedDocuments = { documents: [], problems: read.problems };
  const seen = new Set<string>();
  for (const document of read.documents) {
    const { value, source } = document;
    const problems = lint(document);
    const name = `${value.kind} "${value.metadata.name}"`;
    if (seen.has(name)) {
      const message = `${name} is defined twice; rename or remove one`;
      problems.push({ severity: "error", message, ...document.locate(["metadata", "name"]) });
    }
    seen.add(name);
    if (!problems.some(isError)) parsed.documents.push({ value, source });
    for (const problem of problems) parsed.problems.push(problem);
  }
  parsed.problems.sort((a, b) => a.line - b.line);
  return parsed;
}
