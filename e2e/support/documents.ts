import { parse, stringify } from "yaml";

/** One document, ready to be joined with others into a file. */
export function document(kind: string, name: string, spec: object) {
  return `---\n${JSON.stringify({ apiVersion: "straza.dev/v1beta1", kind, metadata: { name }, spec })}\n`;
}

/** The same in block style, for a page that shows it. */
export const yamlDocument: typeof document = (...parts) => `---\n${stringify(parse(document(...parts)))}`;
