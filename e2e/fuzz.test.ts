import fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { parseDocuments } from "@/lib/documents/parse";
import { HARNESSES } from "@/lib/harness/payload";
import { answerHook } from "@/lib/machine/hook/answer";
import { ownAttempt } from "@/lib/machine/hook/attempt";
import { findMachine } from "@/lib/machine/machine";
import { compilePolicy } from "@/lib/policy/compile";
import { starterPolicy } from "@/lib/policy/starter";
import { document } from "./support/documents";
import { enrolledMachine, type ScratchMachine } from "./support/machine";
import { countingApp, postMcp } from "./support/mcp";
import { type Server, startServer } from "./support/server";

const SEED = 20270101;
const SCRAPS = [
  '"',
  "\\",
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  "\n",
  "\r",
  "\0",
  "\ud800",
  "null",
  "1e999",
  "__proto__",
  "*** ",
  "- ",
  "&a ",
  "*a",
  "re:(",
  "$(",
];

/** The text with a few pieces cut out, repeated or put in. */
function garbled(text: string) {
  const edit = fc.tuple(fc.nat(text.length), fc.nat(12), fc.option(fc.constantFrom("", ...SCRAPS)));
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) =>
      edits.reduce(
        (so, [at, length, scrap]) =>
          so.slice(0, at) + (scrap ?? so.slice(at, at + length).repeat(2)) + so.slice(at + length),
        text,
      ),
    );
}

function* pathsOf(value: unknown, path: string[] = []): Generator<string[]> {
  if (path.length > 0) yield path;
  if (typeof value === "object")
    for (const [key, child] of Object.entries(value ?? {})) yield* pathsOf(child, [...path, key]);
}

/** Valid JSON in which one field has become anything at all, or garbled text. */
function mutants(value: object) {
  const retyped = fc
    .tuple(fc.constantFrom(...pathsOf(value)), fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }))
    .map(([path, other]) => {
      const copy = structuredClone(value);
      path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)!] = other;
      return JSON.stringify(copy);
    });
  return fc.oneof(retyped, garbled(JSON.stringify(value)));
}

let server: Server;
let machine: ScratchMachine;
let app: ReturnType<typeof countingApp>;

// This policy allows nothing, so any allow is an allow on error.
beforeAll(async () => {
  server = await startServer({ env: { STRAZA_POLICY_LOCAL_DEFAULT: "deny" } });
  app = countingApp(server.adminHome.home);
  const rules = [
    {
      id: "never",
      tools: ["mcp.call"],
      apps: ["counting"],
      when: [{ arg: "message", matches: "*" }],
      effect: "deny",
    },
  ];
  await server.apply(
    document("App", "counting", app.spec) +
      document("Role", "dev", { access: [{ app: "counting", tools: ["echo"] }] }) +
      document("PolicySet", "never", { rules }),
  );
  await server.admin.users.create({ name: "alice", roles: ["dev"] });
  machine = await enrolledMachine(server, "alice");
  vi.stubEnv("STRAZA_HOME", machine.state);
});
afterAll(() => machine.remove().then(server.close));

const PATCH =
  "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** Delete File: c\n*** End Patch";

test.each([
  ["claude-code", "Bash", { command: "cd x && for f in *; do cat \"$f\" > 'y'; done" }],
  ["claude-code", "mcp__github__create_issue", { title: "a" }],
  ["codex", "apply_patch", { command: PATCH }],
  ["gemini", "web_fetch", { prompt: "read https://example.test/a." }],
  ["gemini", "read_many_files", { include: ["a", "../b"] }],
] as const)(
  "no mutant of a %s payload for %s is allowed, or crashes the hook",
  async (name, tool_name, tool_input) => {
    const harness = HARNESSES[name];
    const base = { session_id: "fuzz", cwd: machine.project };
    await machine.straza(["hook", "--harness", name], {
      input: JSON.stringify({ ...base, hook_event_name: "SessionStart" }),
    });
    const payload = {
      ...base,
      hook_event_name: name === "gemini" ? "BeforeTool" : "PreToolUse",
      tool_name,
      tool_input,
    };
    const answer = async (text: string) =>
      JSON.stringify(
        await answerHook({
          harness,
          attempt: ownAttempt(0),
          readInput: () => text,
          findMachine,
          start: () => expect.unreachable(),
        }),
      );
    expect(await answer(JSON.stringify(payload))).toMatch(/not permitted by default|no role of yours/);

    await fc.assert(
      fc.asyncProperty(mutants(payload), async (text) => {
        const output = await answer(text);
        expect(output).toMatch(/"code":2|"decision":"deny"/);
        expect(output).not.toContain("the hook failed");
      }),
      { seed: SEED, numRuns: 400 },
    );
  },
);

test("no mutant of a denied JSON-RPC call reaches the server behind the gateway, or fails the gateway", async () => {
  const token = await server.token("alice", "gateway");
  const params = { name: "counting__echo", arguments: { message: "hi" }, _meta: { progressToken: 1 } };
  await fc.assert(
    fc.asyncProperty(mutants({ jsonrpc: "2.0", id: 1, method: "tools/call", params }), async (text) => {
      const { status, answer } = await postMcp(`${server.url}/mcp`, token, text);
      expect(status).toBeLessThan(500);
      if (status !== 202)
        expect(answer.error?.message ?? (answer.result.isError && answer.result.content[0].text)).toMatch(
          /\w+ \w+/,
        );
    }),
    { seed: SEED, numRuns: 500 },
  );
  expect(app.calls()).toEqual([]);
  expect(server.output()).not.toContain('"level":50');
});

test("a garbled document is either refused with a position, or compiles", () => {
  fc.assert(
    fc.property(garbled(starterPolicy({ dataDirectory: "/data" })), (text) => {
      const { documents, problems } = parseDocuments(text);
      for (const { line, message } of problems) expect([line > 0, message.length > 0]).toEqual([true, true]);
      if (problems.some(({ severity }) => severity === "error")) return;
      const sets = documents.map(({ value }) => value);
      expect(compilePolicy(sets, { localDefault: "deny" }).sets).toHaveLength(sets.length);
    }),
    { seed: SEED, numRuns: 300 },
  );
});
