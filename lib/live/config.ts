import type { Document, DocumentKind } from "@/lib/documents/kinds";
import { readSigningKey, type SigningKey } from "@/lib/keys/signing-keys";
import type { Vault } from "@/lib/keys/vault";
import { compilePolicy } from "@/lib/policy/compile";
import { loadPolicy } from "@/lib/policy/load";
import type { LocalDefault } from "@/lib/policy/types";
import type { Tx } from "@/lib/store/types";

export type DocumentOf<Kind extends DocumentKind> = Extract<Document, { kind: Kind }>;
export type DocumentsByKind = { readonly [Kind in DocumentKind]: ReadonlyMap<string, DocumentOf<Kind>> };

/** Everything published, compiled. It never changes, so what is derived from it can be cached by it. */
export interface Config {
  readonly epoch: number;
  readonly version: number;
  readonly documents: DocumentsByKind;
  readonly bundle: ReturnType<typeof compilePolicy>;
  readonly policy: ReturnType<typeof loadPolicy>;
  readonly signingKey: SigningKey;
}

export function byKind(documents: readonly Document[]): DocumentsByKind {
  const named = <Kind extends DocumentKind>(kind: Kind): Map<string, DocumentOf<Kind>> =>
    new Map(
      documents
        .filter((document): document is DocumentOf<Kind> => document.kind === kind)
        .map((document) => [document.metadata.name, document]),
    );
  return {
    PolicySet: named("PolicySet"),
    Role: named("Role"),
    App: named("App"),
    KnowledgePack: named("KnowledgePack"),
    ModelProvider: named("ModelProvider"),
    Budget: named("Budget"),
    Flow: named("Flow"),
  };
}

export async function readConfig(tx: Tx, vault: Vault, localDefault: LocalDefault): Promise<Config> {
  const { epoch, configVersion: version } = await tx.workspace.findFirstOrThrow();
  const rows = await tx.document.findMany({ select: { value: true }, orderBy: { name: "asc" } });
  const signingKey = await readSigningKey(tx, vault, "policy");
  // A publish in between would put newer documents under an older version.
  if ((await tx.workspace.findFirstOrThrow()).configVersion !== version)
    return readConfig(tx, vault, localDefault);

  const documents = byKind(rows.map((row) => JSON.parse(row.value)));
  const bundle = compilePolicy([...documents.PolicySet.values()], { localDefault });
  return { epoch, version, documents, bundle, policy: loadPolicy(bundle), signingKey };
}
