import { z } from "zod";
import { appSchema } from "./app";
import { budgetSchema } from "./budget";
import { flowSchema } from "./flow";
import { knowledgePackSchema } from "./knowledge-pack";
import { modelProviderSchema } from "./model-provider";
import { policySetSchema } from "./policy-set";
import { roleSchema } from "./role";

export const documentSchema = z.discriminatedUnion("kind", [
  policySetSchema,
  roleSchema,
  appSchema,
  knowledgePackSchema,
  modelProviderSchema,
  budgetSchema,
  flowSchema,
]);

export type Document = z.output<typeof documentSchema>;
export type DocumentKind = Document["kind"];

export const DOCUMENT_KINDS: readonly DocumentKind[] = documentSchema.options.map(
  (option) => option.shape.kind.value,
);

/** The JSON Schema that editors complete and check documents with: a `oneOf` with a branch for each kind. */
export function documentJsonSchema(): z.core.JSONSchema.JSONSchema {
  return z.toJSONSchema(documentSchema, { io: "input", target: "draft-7", unrepresentable: "any" });
}
