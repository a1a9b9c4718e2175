import { expect, test } from "vitest";
import { z } from "zod";
import { ExactNumber } from "@/lib/base/json";
import { MiB } from "@/lib/base/limits";
import { formatProblem, readYaml } from "./read";

const schema = z.strictObject({
  name: z.string(),
  effect: z.enum(["allow", "deny"]).optional(),
  notes: z.unknown().optional(),
});

const valuesOf = (text: string) => readYaml(text, schema).documents.map(({ value }) => value);
const problemsOf = (text: string) =>
  readYaml(text, schema).problems.map((problem) => formatProblem("f", problem));

const CLEAN = "name: a\nnotes: |\n  one\n  two\n";

test.each(
  Object.entries({
    "a byte order mark": `\uFEFF${CLEAN}`,
    "CRLF line ends": CLEAN.replaceAll("\n", "\r\n"),
    "empty documents": `---\n# nothing\n---\n${CLEAN}...\n---\n`,
    "a directive": `%YAML 1.2\n---\n${CLEAN}`,
    "JSON with tabs": JSON.stringify({ name: "a", notes: "one\ntwo\n" }, null, "\t"),
    "a merge key": `<<: [{ name: a }, { name: b }]\n${CLEAN.slice(8)}`,
  }),
)("a file with %s reads like a clean one", (_, text) => {
  expect(problemsOf(text)).toEqual([]);
  expect(valuesOf(text)).toEqual([{ name: "a", notes: "one\ntwo\n" }]);
});

test.each([
  ["name: a\nefect: deny", 'f:2:1: error: unknown key "efect"; did you mean "effect"?'],
  ["name: a\nzzz: 1", "use one of: name, effect, notes"],
  ["name: a\n---\nname: b\neffect: Deny", 'f:4:9: error: effect: cannot be "Deny"; did you mean "deny"?'],
  ["name: a\nname: b", 'f:2:1: error: duplicate key "name"'],
  ["name: 1.5", "expected text, found 1.5; put it in quotes"],
  ["effect: deny", "name: is required"],
  ["name: *.pem", "quote a value that starts with *"],
  ["name:\u00A0a\neffect: deny", "no-break space"],
  ["```yaml\nname: a\n```", "fence"],
  ["name: !secret a", "f:1:7: error"],
  ["name: a\n\tnotes: b", "f:2:1: error"],
  ["name: a\nnotes: &n [*n]", "no anchor"],
  ["name: a\nnotes: { __proto__: 1 }", "cannot be a key"],
  [Buffer.from(CLEAN, "utf16le").toString(), "save it as UTF-8"],
  [`name: ${"a".repeat(MiB)}`, "limit of 1 MiB"],
  [`notes: [${"a,".repeat(500_000)}`, "longer than the limit of 100,000 entries"],
  ["]".repeat(MiB), "Unexpected flow-seq-end"],
  [`notes: ${"[".repeat(500_000)}`, "nests deeper than the limit of 100"],
  [
    `notes: [&a0 x, ${Array.from({ length: 50 }, (_, n) => `&a${n + 1} [*a${n}, *a${n}]`)}]`,
    "aliases expand",
  ],
  [`notes: [&a0 x, ${Array.from({ length: 200 }, (_, n) => `&a${n + 1} [*a${n}]`)}]`, "nests deeper"],
])("problem %# is named with its place", (text, message) => {
  expect(problemsOf(text)).toEqual([expect.stringContaining(message)]);
});

test("each document keeps its own text and comments, and a bad one does not hide the others", () => {
  const { documents, problems } = readYaml(
    "# about a\n---\nname: a # here\n---\n[\n---\n# about b\nname: b",
    schema,
  );
  expect(documents.map(({ source }) => source)).toEqual([
    "# about a\nname: a # here\n",
    "# about b\nname: b\n",
  ]);
  expect(documents[1].locate(["name"])).toEqual({ line: 8, column: 7 });
  expect(problems).toHaveLength(1);
});

test("the size limit is for one document, and many keys take no quadratic time", () => {
  const document = `name: a\nnotes:\n${Array.from({ length: 50_000 }, (_, n) => `  k${n}: 1\n`).join("")}`;
  expect(valuesOf(`${document}---\n${document}`)).toHaveLength(2);
});

test("a number keeps its digits where a double would lose them", () => {
  expect(valuesOf("name: a\nnotes: [1.50, 9007199254740993]")[0].notes).toEqual([
    1.5,
    new ExactNumber("9007199254740993"),
  ]);
});
