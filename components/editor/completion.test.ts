import { expect, it } from "vitest";
import { documentJsonSchema } from "@/lib/documents/kinds";
import { parseDocuments } from "@/lib/documents/parse";
import { optionsAt, type Schema } from "./completion";
import { KINDS, templateOf } from "./templates";
import { placeAt } from "./yaml-place";

const vocabulary = {
  schema: documentJsonSchema() as Schema,
  documents: [
    { kind: "Role", name: "dev" },
    { kind: "App", name: "billing" },
  ],
} as const;

/** The labels offered at the `‸`. */
function offered(text: string) {
  const place = placeAt(text.replace("‸", ""), text.indexOf("‸"));
  return place ? optionsAt(place, vocabulary).map(({ label }) => label) : [];
}

const RULE = "kind: Role\n---\nkind: PolicySet\nspec:\n  rules:\n    - id: a\n";

it.each([
  ["kind: ‸", KINDS],
  [`${RULE}      effect: ‸`, ["allow", "deny"]],
  [`${RULE}      command:\n        de‸`, ["allowPatterns", "denyPatterns"]],
  [`${RULE}      command: { ‸ }`, ["allowPatterns", "denyPatterns"]],
  [`${RULE}      approve: { quorum: 2, roles: [ops, ‸`, ["dev"]],
  [`${RULE}      apps:\n      - ‸`, ["billing"]],
  ["kind: Role\nspec:\n  access:\n    - app: ‸", ["billing"]],
  [`${RULE}      effect: deny # or ‸`, []],
  [`${RULE}      reason: |\n        Text ‸`, []],
])("completes %j", (text, labels) => expect(offered(text)).toEqual(labels));

it("leaves out the keys that a rule has above or below the cursor, but not those of other rules", () => {
  const labels = offered(`${RULE}      ‸\n      effect: deny\n    - id: b\n      mode: approve\n`);
  expect(labels).toContain("mode");
  expect(labels.filter((label) => label === "id" || label === "effect")).toEqual([]);
});

it.each(KINDS)("starts a new %s from a valid document", (kind) => {
  expect(parseDocuments(templateOf(kind, () => false))).toMatchObject({
    problems: [],
    documents: [{ value: { kind } }],
  });
});
