import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/base/json";
import type { PolicyEvent } from "@/lib/policy/types";
import { showCall, summaryOf } from "./shown";

const show = (input: unknown, event: Partial<PolicyEvent> = { tool: "mcp.call" }) =>
  showCall({ event: { kind: "tool.pre", ...event }, input });

test("every value of a call is somewhere on its page", () => {
  const name = fc.constantFrom("old_string", "new_string", "oldText", "newText", "edits", "path", "command");
  const word = fc.nat().map((n) => `w${n}w`);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      word,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(name, tie("value")),
    ),
  }));
  fc.assert(
    fc.property(value, (input) => {
      const page = JSON.stringify(show(input).parts);
      for (const text of JSON.stringify(input).match(/w\d+w/g) ?? []) expect(page).toContain(text);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test("a key named __proto__ is shown like any other", () => {
  expect(show(parseJson('{"__proto__":{"admin":true}}')).parts).toMatchObject([{ name: "__proto__" }]);
});

test("a command shows what lets it out of its sandbox, and no option that the approval leaves free", () => {
  const input = { command: "make", timeout: 5, description: "Build", dangerouslyDisableSandbox: true };
  expect(show(input, { tool: "shell.exec", command: "make" })).toMatchObject({
    parts: [{ text: "make" }, { name: "dangerouslyDisableSandbox", text: "true" }],
    agentReason: "Build",
  });
});

test("an edit says when it turns one secret into another", () => {
  const edit = (old_string: string, new_string: string) => show({ old_string, new_string }).parts;
  expect(edit("TOKEN=abc1\nn=1", "TOKEN=xyz2\nn=2")).toMatchObject([{ changesSecret: true }]);
  expect(edit("TOKEN=abc1\nn=1", "TOKEN=abc1\nn=2")).toMatchObject([{ changesSecret: false }]);
});

test("a variable that another argument expands is not masked away", () => {
  expect(JSON.stringify(show({ env: { TOKEN: "reboot" }, command: "$TOKEN" }))).toContain("reboot");
});

test("a secret at the edge of a summary is masked before the summary is cut", () => {
  const command = `echo ${"x ".repeat(92)}ghp_${"a1B2".repeat(9)}`;
  expect(summaryOf(show({}, { tool: "shell.exec", command }))).toMatch(/ \[masked\]$/);
});
