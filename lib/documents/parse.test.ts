import { expect, test } from "vitest";
import { formatProblem } from "@/lib/yaml/read";
import { documentJsonSchema } from "./kinds";
import { parseDocuments } from "./parse";

const HEAD = "apiVersion: straza.dev/v1beta1\nkind: PolicySet\nmetadata: { name: set }\nspec:\n";
const problemsOf = (text: string) =>
  parseDocuments(text).problems.map((problem) => formatProblem("f", problem));
const withRules = (...rules: string[]) =>
  `${HEAD}  rules:\n${rules.map((rule, n) => `    - { id: r${n}, ${rule} }\n`).join("")}`;
const withCedar = (...lines: string[]) =>
  `${HEAD}  cedar: |\n${lines.map((line) => `    ${line}\n`).join("")}`;
const ANY = "(principal, action, resource);";

test.each([
  ["command: { denyPattern: [a] }", 'did you mean "denyPatterns"?'],
  ["tools: [shell.exe], effect: deny", 'did you mean "shell.exec"?'],
  ["tools: shell.exec, effect: deny", "expected a list"],
  ["tools: [shell.exec]", "needs effect"],
  ["command: {}, effect: allow", "command is empty"],
  ["command: { denyPatterns: [a] }, effect: allow", "contradicts"],
  ["paths: { allow: [/a] }, effect: deny", "contradicts"],
  ["effect: deny, mode: approve, approve: { roles: [a] }", "gates an allow"],
  ["effect: allow, approve: { roles: [a] }", "would be ignored"],
  ["effect: allow, mode: confirm, approve: { roles: [a] }", "only the requester"],
  ["effect: allow, mode: approve, approve: { approvers: [admin] }", "role:admin"],
  ["effect: allow, mode: approve, approve: { retryTTLSeconds: 601 }", "at most 600"],
  ["command: { denyPatterns: ['re:(?=a)'] }", "bad pattern"],
  ["paths: { deny: ['${project}/**'] }", "only ${workspace}"],
  ["urls: { deny: ['https://a b'] }", "scheme://host/path"],
  ["effect: deny, when: [{ arg: a }]", "a condition needs"],
  ["effect: deny, when: [{ arg: a, gt: '5' }]", "expected a number"],
  ["effect: deny, waives: [a/b]", "can waive"],
])("a rule with %s is an error", (rule, message) => {
  expect(problemsOf(withRules(rule))).toEqual([expect.stringMatching(/^f:6:\d+: error: /)]);
  expect(problemsOf(withRules(rule))[0]).toContain(message);
  expect(parseDocuments(withRules(rule)).documents).toEqual([]);
});

test.each([
  [["tools: [file.read], command: { denyPatterns: [a] }"], "can never match"],
  [["command: { denyPatterns: [] }"], "can never fire"],
  [["paths: { deny: ['**/*.{pem,key}'] }"], "list each alternative"],
  [["command: { denyPatterns: [“rm -rf *”] }"], "typographic"],
  [["command: { denyPatterns: ['^rm .*'] }"], "with re:"],
  [["events: [tool.post], effect: deny"], "can never stop anything"],
  [["tools: [shell.exec], apps: [a], effect: deny"], "can never fire"],
  [["apps: [a], toolNames: { deny: [a__b] }"], "without <app>__"],
  [["effect: deny, when: [{ arg: a, gt: 5, lt: 1 }]"], "can never hold"],
  [["command: { allowPatterns: ['a | b'] }"], "list them apart"],
  [["command: { allowPatterns: [a] }, toolNames: { allow: [b] }"], "split it"],
  [["command: { allowPatterns: [a] }", "command: { denyPatterns: [a] }"], "rule r1 denies it"],
  [["tools: [net.fetch], effect: allow", "effect: deny"], "rule r1 denies every call"],
  [["effect: allow, mode: approve"], "approves their own call"],
  [["effect: allow, mode: approve, approve: { roles: [a], selfApproval: true }"], "approve their own call"],
  [["effect: allow, mode: approve, approve: { deciders: [sponsor], quorum: 2 }"], "can never be met"],
  [["effect: allow, mode: confirm, approve: { grantTTLSeconds: 5 }"], "no effect"],
])("the rules %j get a warning", (rules, message) => {
  expect(problemsOf(withRules(...rules))).toEqual([expect.stringMatching(/^f:6:\d+: warning: /)]);
  expect(problemsOf(withRules(...rules))[0]).toContain(message);
  expect(parseDocuments(withRules(...rules)).documents).toHaveLength(1);
});

test.each([
  ["permit (principal, action);", "error"],
  [`@aproval permit ${ANY}`, "error: .*did you mean @approval"],
  [`@approval forbid ${ANY}`, "error: .*belongs on a permit"],
  [`@approval("admins") permit ${ANY}`, "error: .*names no approver"],
  [`@approval @approval_wait("25h") permit ${ANY}`, "error: .*at most a day"],
  [`@approval_wait("1h") permit ${ANY}`, "error: .*asks nobody"],
  [`@id("first") permit ${ANY}`, "error: .*has this id"],
  ['forbid (principal, action == Action::"shell.exe", resource);', 'warning: .*did you mean "shell.exec"'],
  ['forbid (principal == Role::"dev", action, resource);', "warning: .*principal in Role"],
  ['@approval permit (principal, action, resource == Tool::"a__b");', "warning: .*plain permit first"],
])("Cedar's %s is reported at its own line", (policy, message) => {
  const text = withCedar(
    "// Café.",
    '@id("first") permit (principal, action, resource in Server::"a");',
    policy,
  );
  expect(problemsOf(text)).toEqual([expect.stringMatching(`^f:8:5: ${message}`)]);
});

test("mistakes around the rules are errors too", () => {
  const valid = withRules("effect: deny");
  expect(problemsOf(`${HEAD}  priority: 1`)[0]).toContain("needs rules, cedar or capture");
  expect(problemsOf(valid.replace("PolicySet", "Policyset"))).toEqual([
    'f:2:7: error: kind: cannot be "Policyset"; did you mean "PolicySet"?',
  ]);
  expect(problemsOf(`${valid}---\n${valid}`)).toEqual([
    expect.stringMatching(/^f:10:19: error: .*defined twice/),
  ]);
  expect(problemsOf(`${valid}    - { id: r0, effect: deny }`)[0]).toContain("has this id");
});

test("the published JSON Schema is the one that the definitions generate", async () => {
  // After a change to any kind: npx vitest run lib/documents/parse.test.ts -u
  await expect(`${JSON.stringify(documentJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    "../../docs/documents.schema.json",
  );
});
