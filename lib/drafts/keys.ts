import type { Document, DocumentKind } from "@/lib/documents/kinds";

export interface DocumentId {
  kind: DocumentKind;
  name: string;
}

/** `Kind/name`, which is how drafts, commands and the audit name a document. */
export const keyOf = ({ kind, name }: { kind: string; name: string }): string => `${kind}/${name}`;

export const idOf = ({ kind, metadata }: Document): DocumentId => ({ kind, name: metadata.name });

/** Several documents as one file. Each source ends with a line break. */
export const joinSources = (sources: readonly string[]): string => sources.join("---\n");
