import { expect, test } from "vitest";
import { parseDocuments } from "@/lib/documents/parse";
import { parseText } from "./parse-text";
import { denyRule, policyYaml, yamlOf } from "./testing/documents";

test("a long text gives the same documents and problems, while the server goes on with other work", async () => {
  const rules = Array.from({ length: 1000 }, (_, index) => denyRule(`r${index}`, `tool${index} *`));
  const text =
    policyYaml("long", ...rules) +
    yamlOf("PolicySet", "cedar", { cedar: "forbid (principal, action, resource);" }) +
    yamlOf("Role", "wrong", { acess: [] });
  let wentOn = false;
  setImmediate(() => (wentOn = true));
  const parsed = await parseText(text);
  expect(wentOn).toBe(true);
  expect([parsed.documents.length, parsed.problems.length > 0]).toEqual([2, true]);
  expect(parsed).toEqual(parseDocuments(text));
});
