import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePolicy } from "./compile";
import { explain } from "./explain";
import { loadPolicy } from "./load";
import type { Rule } from "./policy-set";
import { kim } from "./testing/policies";
import { type PolicyEvent, TOOLS } from "./types";

const oneOf = <const T>(...options: T[]) => fc.constantFrom(...options);
const joined = (separator: string, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((words) => words.filter(Boolean).join(separator));
const some = <T>(item: fc.Arbitrary<T>) => fc.array(item, { minLength: 1, maxLength: 2 });
const sides = (pattern: fc.Arbitrary<string>) =>
  fc.oneof(
    fc.record({ allow: some(pattern) }),
    fc.record({ deny: some(pattern) }),
    fc.record({ allow: some(pattern), deny: some(pattern) }),
  );

const PROGRAMS = [
  "git",
  "rm",
  "npm",
  "tool",
  "Tool",
  "./tool",
  "/bin/rm",
  "bin/tool",
  "python3.12",
  "python",
  "sh",
  "sudo",
  "echo",
];
const WORDS = [
  "",
  "",
  "push",
  "pu",
  "i",
  "install",
  "-rf",
  "-f",
  "--force",
  "a",
  "/etc",
  "'a b'",
  "+main",
  "rm",
  "tool",
];

const commandPattern = fc.oneof(
  joined(
    " ",
    oneOf(...PROGRAMS, "*", "g*", "to?l", "bin/*", "./*", "A=1 git", "A=*", '"git"', "$X"),
    oneOf(...WORDS, "*", "pu*", "*sh", "main"),
    oneOf("", "*", "*", "-f*", "| sh", "|*", "&& rm *", "> /etc/*"),
  ),
  oneOf(
    "re:git .*",
    "re:gits? (push|i).*",
    "re:git x|rm .*",
    "re:sudo .*",
    "re:(rm -rf|npm install) .*",
    "re:python3 a.*",
    "sudo rm -rf *",
    "*git push*",
    "re:.*tool.*",
    "git*|*sh",
    "| sh",
  ),
);
const simpleCommand = joined(
  " ",
  oneOf("", "", "", "sudo", "A=1", "wrap", "env"),
  oneOf(...PROGRAMS, "$X", "r?"),
  oneOf(...WORDS, "-C", "$Y"),
  oneOf(...WORDS, "~/.ssh", "/", "https://a.example.test/x"),
  oneOf("", "", "> /etc/a", "< .env"),
);
const line = fc.oneof(
  simpleCommand,
  oneOf(" | ", " && ").chain((separator) => joined(separator, simpleCommand, simpleCommand)),
);

const pathPattern = fc.oneof(
  joined(
    "/",
    oneOf("/etc", "/Etc", "**", "~", "${workspace}", "${state}", "/home/*", "a", "/e*"),
    oneOf("", "a", ".ssh", ".env", "*", "a*"),
    oneOf("", "**", "b"),
  ),
  oneOf("/", "/**", "re:.*/a", "re:${workspace}/.*", "**.env"),
);
const path = joined(
  "/",
  oneOf("/etc", "/ETC", "~", "~/.straza", ".", "..", "a", "/"),
  oneOf("", "a", ".ssh", ".env", "ab"),
  oneOf("", "b"),
);
const namePattern = oneOf(
  "read",
  "read_*",
  "*",
  "r?ad",
  "re:re.*",
  "python",
  "python3*",
  "sh",
  "files",
  "f*",
);

const rule = fc
  .tuple(
    fc.oneof(
      {
        weight: 4,
        arbitrary: sides(commandPattern).map((it) => ({
          command: { allowPatterns: Reflect.get(it, "allow"), denyPatterns: Reflect.get(it, "deny") },
        })),
      },
      { weight: 3, arbitrary: fc.record({ paths: sides(pathPattern) }) },
      fc.record({ toolNames: sides(namePattern) }),
      fc.record(
        { interpreters: sides(namePattern), paths: sides(pathPattern) },
        { requiredKeys: ["interpreters"] },
      ),
      fc.record({
        urls: sides(oneOf("*.example.test", "https://example.test/x*", "*", "re:.*test/x", "EXAMPLE.test.")),
      }),
      fc.record({ effect: oneOf("allow", "deny") }),
    ),
    fc.oneof(
      fc.constant({}),
      fc.record(
        { tools: some(oneOf(...TOOLS)), apps: some(namePattern), mode: oneOf("approve") },
        { requiredKeys: [] },
      ),
    ),
  )
  .map(([matchers, scope]) => ({ ...matchers, ...scope }));

const event = fc
  .tuple(
    fc.oneof(
      { weight: 5, arbitrary: fc.record({ tool: oneOf("shell.exec"), command: line }) },
      fc.record({ tool: oneOf("file.read", "file.write"), paths: some(path) }),
      fc.record({
        tool: oneOf("mcp.call", "other"),
        app: oneOf("files", "read"),
        toolName: oneOf("read", "read_all", "x"),
      }),
      fc.record({
        tool: oneOf("net.fetch"),
        url: oneOf("https://example.test/x", "http://a.EXAMPLE.test./", "http://"),
      }),
    ),
    oneOf("/home/kim/shop", "/home/kim/shop", "/etc", undefined),
  )
  .map(([call, workspace]): PolicyEvent => ({ kind: "tool.pre", workspace, ...call }));

test("the index finds every rule that a plain scan finds", () => {
  let fired = 0;
  const property = fc.property(
    fc.array(rule, { minLength: 20, maxLength: 30 }),
    fc.array(event, { minLength: 15, maxLength: 15 }),
    (drafts, events) => {
      const rules = drafts.map((draft, at): Rule => ({ id: `r${at}`, ...draft }));
      const bundle = compilePolicy([{ metadata: { name: "set" }, spec: { rules } }], {
        localDefault: "deny",
      });
      const indexed = loadPolicy(bundle);
      const scanned = { ...loadPolicy({ ...bundle, seesPaths: true }), candidates: () => [...rules.keys()] };
      for (const it of events) {
        const expected = explain(scanned, kim, it);
        fired += expected.steps.flatMap((step) => step.fired).length;
        expect(explain(indexed, kim, it), JSON.stringify(it)).toEqual(expected);
      }
    },
  );
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 200) });
  expect(fired).toBeGreaterThan(3000);
});
