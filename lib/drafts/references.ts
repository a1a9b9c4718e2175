import type { Document } from "@/lib/documents/kinds";
import { DRAFT_ROLE } from "@/lib/documents/kinds/role";
import { type DocumentId, idOf, keyOf } from "./keys";
import type { Proposal } from "./proposal";

function referencesOf(document: Document): DocumentId[] {
  const roles = (names: readonly string[] = []): DocumentId[] =>
    names.map((name) => ({ kind: "Role", name }));
  switch (document.kind) {
    case "Role":
      return document.spec.access.map(({ app }) => ({ kind: "App", name: app }));
    case "PolicySet":
      return roles([
        ...(document.spec.match?.roles ?? []),
        ...(document.spec.rules ?? []).flatMap((rule) => rule.approve?.roles ?? []),
      ]);
    case "Flow":
      return document.spec.steps.flatMap(({ call }) =>
        call ? { kind: "App", name: call.replace(/__.*/, "") } : [],
      );
    case "Budget":
    case "KnowledgePack":
    case "ModelProvider":
      return roles(document.spec.roles);
    default:
      return [];
  }
}

/** Names that would lead nowhere because of this draft. Most are slips, but none is an error. */
export function danglingReferences({ changes, documents }: Proposal): string[] {
  const changed = new Set(changes.map(keyOf));
  const everything = Object.values(documents).flatMap((named): Document[] => [...named.values()]);
  const warnings = everything.flatMap((document) => {
    const from = keyOf(idOf(document));
    return referencesOf(document)
      .filter(({ kind, name }) => !documents[kind].has(name) && name !== DRAFT_ROLE)
      .map(keyOf)
      .filter((to) => changed.has(from) || changed.has(to))
      .map(
        (to) => `${from} names ${to}, which ${changed.has(to) ? "this draft removes" : "is not published"}.`,
      );
  });
  return [...new Set(warnings)];
}
