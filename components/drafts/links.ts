import type { DocumentKind } from "@/lib/documents/kinds";

const editorHref = (query: Record<string, string>): string =>
  `/console/drafts/new?${new URLSearchParams(query)}`;

/** The editor, with a template of this kind. */
export const newDocumentHref = (kind: DocumentKind): string => editorHref({ kind });

/** The editor, with a policy that holds a call. */
export const FIRST_HOLD_HREF = editorHref({ hold: "true" });

/** The editor, with the live document. */
export const editDocumentHref = (kind: DocumentKind, name: string): string => editorHref({ kind, name });

/** The editor, with the document's removal ready to review. */
export const removeDocumentHref = (kind: DocumentKind, name: string): string =>
  editorHref({ kind, name, remove: "true" });

/** The editor, with an earlier version of the document. */
export const restoreDocumentHref = (kind: DocumentKind, name: string, version: number): string =>
  editorHref({ kind, name, version: String(version) });

/** The editor, with a narrow rule for the call behind an approval request or an audited decision. */
export const makeRuleHref = (from: { approval: string } | { record: string }): string => editorHref(from);

export const draftHref = (id: string): string => `/console/drafts/${id}`;

export const editDraftHref = (id: string): string => `${draftHref(id)}/edit`;

/** The live document with its history. */
export const documentHref = (kind: DocumentKind, name: string): string =>
  `/console/policies/${name}${kind === "PolicySet" ? "" : `?kind=${kind}`}`;
