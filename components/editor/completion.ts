import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import type { DocumentId } from "@/lib/drafts/keys";
import { ITEM, type Place, placeAt } from "./yaml-place";

/** The parts of JSON Schema that the documents' own schema uses. */
export interface Schema {
  type?: string;
  description?: string;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
}

export interface Vocabulary {
  schema: Schema;
  documents: readonly DocumentId[];
}

/** Keys whose values name other documents. */
const NAMED_KINDS: Record<string, DocumentId["kind"]> = { roles: "Role", apps: "App", app: "App" };

const branchesOf = (schema: Schema): Schema[] =>
  (schema.oneOf ?? schema.anyOf)?.flatMap(branchesOf) ?? [schema];

function childOf(
  { items, properties, additionalProperties: other }: Schema,
  name: string,
): Schema | undefined {
  return name === ITEM ? items : (properties?.[name] ?? (typeof other === "object" ? other : undefined));
}

function schemasAt(root: Schema, { kind, path }: Place): Schema[] {
  const all = branchesOf(root);
  const ofKind = all.filter(({ properties }) => properties?.kind?.const === kind);
  return path.reduce(
    (schemas, name) => schemas.flatMap((schema) => childOf(schema, name) ?? []).flatMap(branchesOf),
    ofKind.length > 0 ? ofKind : all,
  );
}

const literalsOf = (schema: Schema): unknown[] =>
  schema.enum ??
  (schema.type === "boolean" ? [true, false] : schema.const === undefined ? [] : [schema.const]);

/** Completing a key also opens its value, and offers what can go there. */
function keyCompletion(key: string, schema: Schema, inline: boolean): Completion {
  const nested = inline
    ? undefined
    : schema.type === "object"
      ? "\n\t"
      : schema.items?.type === "object"
        ? "\n\t- "
        : undefined;
  const value = nested ?? (schema.type === "array" ? " [${}]" : schema.type === "object" ? " { ${} }" : " ");
  const { apply, ...completion } = snippetCompletion(`${key}:${value}`, {
    label: key,
    info: schema.description,
  });
  return {
    ...completion,
    apply(view, ...rest) {
      if (typeof apply === "function") apply(view, ...rest);
      startCompletion(view);
    },
  };
}

export function optionsAt(place: Place, { schema, documents }: Vocabulary, inline = false): Completion[] {
  const schemas = schemasAt(schema, place);
  const keys = new Map(
    place.isValue ? [] : schemas.flatMap(({ properties = {} }) => Object.entries(properties)),
  );
  for (const key of place.siblings) keys.delete(key);

  const namedKind =
    schemas.some(({ type }) => type === "string") &&
    NAMED_KINDS[place.path.findLast((name) => name !== ITEM) ?? ""];
  const names = documents.filter(({ kind }) => kind === namedKind).map(({ name }) => name);
  const values = new Set([...schemas.flatMap(literalsOf).map(String), ...names]);
  return (
    [
      ...[...keys].map(([key, child]) => keyCompletion(key, child, inline)),
      ...[...values].map((label) => ({ label })),
    ]
      // The schema's order is the order in which people write.
      .map((option, position) => ({ ...option, boost: -position }))
  );
}

export function complete(context: CompletionContext, vocabulary: Vocabulary): CompletionResult | null {
  const word = context.matchBefore(/\w[\w./-]*/);
  if (!word && !context.explicit && !context.matchBefore(/(?:: |[[{] ?|, )/)) return null;
  const place = placeAt(context.state.doc.toString(), context.pos);
  if (!place) return null;
  const options = optionsAt(place, vocabulary, context.matchBefore(/\{.*/) !== null);
  return { from: word?.from ?? context.pos, options, validFor: /^[\w./-]*$/ };
}
