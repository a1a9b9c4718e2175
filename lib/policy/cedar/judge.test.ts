import { expect, test } from "vitest";
import { parseJson } from "@/lib/base/json";
import { parseDocuments } from "@/lib/documents/parse";
import { decide, longestWaitSeconds, mayCall } from "../decide";
import type { Policy } from "../load";
import { call, judgeLine, kim, policyFromText, setText, summary } from "../testing/policies";

const block = (cedar: string, rules?: object[]) => policyFromText(setText({ cedar, rules }), "deny");
const merge = (policy: Policy, args = "{}", subject = kim) =>
  decide(
    policy,
    subject,
    call({ tool: "mcp.call", app: "github", toolName: "merge", args: parseJson(args) }),
  );

const ANY = "(principal, action, resource)";
const MERGE = '(principal, action == Action::"mcp.call", resource == Tool::"github__merge")';

test("a forbid denies, a permit allows, and nothing gives no verdict", () => {
  expect(summary(merge(block(`permit ${ANY}; @id("no") forbid ${MERGE};`)))).toBe("deny:no");
  expect(merge(block(`permit ${MERGE};`))).toMatchObject({ effect: "allow", rule: { ruleId: "policy0" } });
  expect(summary(merge(block(`permit ${MERGE} when { false };`)))).toBe("deny");
});

test("the principal is in its roles, and a tool is in its server", () => {
  const policy = block('permit (principal in Role::"dev", action, resource in Server::"github");');
  expect(summary(merge(policy))).toBe("allow");
  expect(summary(merge(policy, "{}", { user: "ann", roles: [] }))).toBe("deny");
  expect(judgeLine(policy, "ls")).toBe("deny");
});

test("unnamed policies are numbered in the order that they are written", () => {
  const policy = block(
    Array.from({ length: 12 }, (_, n) => `permit ${ANY} when { context.args.n == ${n} };`).join("\n"),
  );
  expect([2, 10].map((n) => merge(policy, `{"n":${n}}`).rule?.ruleId)).toEqual(["policy2", "policy10"]);
});

test.each([
  ["@approval", ["role:editor"], 600],
  ['@approval("user:ann, role:admin") @approval_wait("1h")', ["user:ann", "role:admin"], 3600],
  ['@approval("group:ops, wait=1m30s")', ["group:ops"], 90],
])("%s gates the call", (annotations, approvers, waitSeconds) => {
  const policy = block(`${annotations} permit ${MERGE};`);
  expect(merge(policy)).toMatchObject({
    gates: [{ class: "lasting", approvers, waitSeconds, windowSeconds: 86_400 }],
  });
  expect(longestWaitSeconds(policy)).toBe(waitSeconds);
});

test("a plain permit cancels an @approval in its own block, but a rule's allow does not", () => {
  const gated = `@id("ask") @approval permit ${MERGE};`;
  expect(summary(merge(block(`${gated} permit ${ANY};`)))).toBe("allow");
  expect(summary(merge(block(gated, [{ id: "all", effect: "allow" }])))).toBe("hold:ask");
});

test.each([
  ['{"amount":5,"note":null,"rate":0.123456}', "allow"],
  ['{"amount":5.0}', "allow"],
  ['{"amount":501}', "deny:big"],
  ['{"amount":500.5}', "deny:big"],
  ['{"amount":"1"}', "deny:big"],
  ['{"amount":9007199254740993}', "deny:big"],
  ["{}", "deny:big"],
])("arguments %s give %s, as an evaluation error denies", (args, expected) => {
  expect(
    summary(
      merge(block(`permit ${ANY}; @id("big") forbid ${MERGE} when { context.args.amount > 500 };`), args),
    ),
  ).toBe(expected);
});

test("arguments can neither pose as an entity nor slip past by rounding", () => {
  const owner = block(`permit ${ANY} when { context.args.owner == principal };`);
  expect(summary(merge(owner, '{"owner":{"__entity":{"type":"User","id":"kim"}}}'))).toBe("deny");
  const exact = block(`permit ${ANY}; @id("no") forbid ${ANY} when { context.args.id == 9007199254740993 };`);
  expect(summary(merge(exact, '{"id":9007199254740993}'))).toBe("deny:no");
  expect(summary(merge(exact, '{"id":9007199254740995}'))).toBe("allow");
});

test("a shell line reaches Cedar one command at a time", () => {
  const shell = '(principal, action == Action::"shell.exec", resource)';
  const policy = block(`
    permit ${shell} when { context.command like "git *" };
    @id("no") forbid ${shell} when { context.command like "git push*" };`);
  const lines = [
    "git log && git diff",
    "git log; ls",
    "./git log",
    "git log; /bin/git 'push'",
    "git log > a",
    "git '",
  ];
  expect(lines.map((line) => judgeLine(policy, line))).toEqual([
    "allow",
    "deny",
    "deny",
    "deny:no",
    "deny",
    "deny",
  ]);
});

test("a tool stays listed unless Cedar denies it for every argument", () => {
  const may = (cedar: string, granted: boolean) =>
    mayCall(block(cedar), kim, { app: "github", toolName: "merge", granted });
  expect(may(`forbid ${MERGE};`, true)).toBe(false);
  expect(may(`forbid ${ANY} when { context.toolName like "mer*" };`, true)).toBe(false);
  expect(may(`forbid ${MERGE} unless { context.args.draft };`, true)).toBe(true);
  expect(may(`permit ${MERGE} when { context.args.draft };`, false)).toBe(true);
});

test("a policy that overflows Cedar's stack is refused, and leaves the others working", () => {
  const policy = block(`permit ${MERGE};`);
  expect(summary(merge(policy))).toBe("allow");
  const deep = `permit ${ANY} when { ${"(".repeat(5000)}true${")".repeat(5000)} };`;
  expect(parseDocuments(setText({ cedar: deep })).problems).toMatchObject([
    { message: expect.stringContaining("nests too deeply") },
  ]);
  expect(summary(merge(policy))).toBe("allow");
});
