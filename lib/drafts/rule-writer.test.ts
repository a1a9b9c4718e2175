import { expect, it } from "vitest";
import { parseDocuments } from "@/lib/documents/parse";
import { addRule, lineOfRule, ruleOf } from "./rule-writer";

const rule = ruleOf({
  id: "added",
  effect: "hold",
  tools: ["shell.exec"],
  patterns: ["*: yes", "# no"],
  reason: "Wait: ask.",
});
const head = "# About p\napiVersion: straza.dev/v1beta1\nkind: PolicySet\nmetadata: { name: p } # its name\n";
const other = "---\n# Another\napiVersion: straza.dev/v1beta1\nkind: Role\nmetadata: { name: p }\n";

const SPECS = {
  "a block list":
    "spec:\n  rules:\n    # first\n    - id: a\n      effect: deny # last\n  # after\n  priority: 1\n",
  "an unindented list": "spec:\n  rules:\n  - { id: a, effect: deny } # last\n",
  "a list that ends in a block of text":
    "spec:\n  rules:\n    - id: a\n      effect: deny\n      reason: |\n        Two\n        lines\n\n",
  "a list in brackets": "spec:\n  rules: [{ id: a, effect: deny }] # last\n",
  "no list": "spec:\n  # records\n  capture: { conversations: true }\n",
  "a spec in braces": "spec: { rules: [{ id: a, effect: deny }] }\n",
};

const layouts = Object.entries(SPECS).flatMap(([name, spec]) => [
  [`${name}, first in its file`, head + spec + other],
  [`${name}, after a marker`, `${other}# Between\n---\n${head}${spec}`],
]);

it.each(layouts)("adds a rule to %s, and keeps every comment and all else", (_, text) => {
  const changed = addRule(text, "p", rule);
  const before = parseDocuments(text).documents.map(({ value }) => value);
  const expected = before.map((document) =>
    document.kind === "PolicySet"
      ? { ...document, spec: { ...document.spec, rules: [...(document.spec.rules ?? []), rule] } }
      : document,
  );
  expect(before).toHaveLength(2);
  expect(parseDocuments(changed).documents.map(({ value }) => value)).toEqual(expected);
  expect(changed.match(/# [A-Za-z ]+$/gm)?.filter((comment) => comment !== "# no")).toEqual(
    text.match(/# [A-Za-z ]+$/gm),
  );
  expect(
    changed
      .split("\n")
      .slice(lineOfRule(changed, "p", "added") - 1)
      .slice(0, 2)
      .join(),
  ).toContain("id: added");
});

it("refuses to touch YAML that it cannot read", () => {
  expect(() => addRule(`${head}spec:\n  rules: [\n`, "p", rule)).toThrow("Fix its errors first");
});
