import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { scratchHome, succeed } from "./support/commands";
import { startServer } from "./support/server";

const { home, strazactl, remove } = scratchHome();
afterAll(remove);

const example = (name: string) => packagePath(`examples/policies/${name}`);

function write(name: string, text: string) {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), text);
  return name;
}

const GUARD = `apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata: { name: guard }
spec:
  match: { roles: [dev] }
  rules:
    - id: no-reboot
      command: { denyPatterns: [reboot] }
`;

const table = (policy: string, want: string) => `policies:
  - ${policy}
cases:
  - { name: listing, event: { tool: shell.exec, command: ls }, want: { effect: allow, default: true } }
  - name: reboot
    subject: { user: kim, roles: [dev] }
    event: { kind: tool.pre, tool: shell.exec, command: sudo reboot }
    want: { ${want} }
`;

test("the example policies validate without a warning and pass their tables", async () => {
  expect(await succeed(strazactl(["policy", "validate", "--strict", example("")]))).toMatch(
    /0 errors, 0 warnings/,
  );
  expect(await succeed(strazactl(["policy", "test", example("tests")]))).toMatch(/^\d\d passed, 0 failed$/);
});

test("a PolicySet's own tests run under the profile that is given", async () => {
  const tests =
    "  tests:\n    - { name: ls, event: { tool: shell.exec, command: ls }, want: { effect: allow } }";
  const file = write("own.yaml", GUARD + tests);
  expect(await succeed(strazactl(["policy", "test", file]))).toBe("1 passed, 0 failed");
  expect((await strazactl(["policy", "test", "--profile", "enterprise", file])).code).toBe(1);
});

test("validate points at the line and column, suggests the name and exits 1", async () => {
  const { code, stderr } = await strazactl([
    "policy",
    "validate",
    write("bad.yaml", GUARD.replace("command", "comand")),
  ]);
  expect(stderr).toBe('bad.yaml:8:7: error: spec.rules[0]: unknown key "comand"; did you mean "command"?\n');
  expect(code).toBe(1);
  expect((await strazactl(["policy", "validate", write("empty.yaml", "# nothing\n")])).code).toBe(1);
});

test("a table finds its policy beside it, and a failing case says what it got", async () => {
  write("team/guard.yaml", GUARD);
  const passing = write("team/tests/pass.yaml", table("{ file: ../guard.yaml }", "ruleId: no-reboot"));
  expect(await succeed(strazactl(["policy", "test", passing]))).toBe("2 passed, 0 failed");

  const failing = write("team/tests/fail.yaml", table("{ file: ../guard.yaml }", "effect: allow"));
  const { code, stdout } = await strazactl(["policy", "test", passing, failing]);
  expect(stdout).toMatch(
    /fail\.yaml: reboot\n +effect: want "allow", got "deny"\n.*guard\/no-reboot\n3 passed, 1 failed\n$/,
  );
  expect(code).toBe(1);
});

test.each([
  [table("{ file: gone.yaml }", "effect: deny"), "t.yaml:2:5: error: "],
  [table("{ file: team/guard.yaml }", "efect: deny"), 'did you mean "effect"?'],
  [
    table(`|\n${GUARD.replace("rules", "rulez").replace(/^(?=.)/gm, "    ")}`, "effect: deny"),
    "t.yaml:8:7: error: ",
  ],
  ["# nothing\n", "has no cases"],
])("a table that cannot run fails, and says why (%#)", async (text, message) => {
  const { code, stdout, stderr } = await strazactl(["policy", "test", write("t.yaml", text)]);
  expect(stderr).toContain(message);
  expect([code, stdout]).toEqual([1, "0 passed, 1 failed\n"]);
});

test("simulate explains a line against files, with no server", async () => {
  const line = "make && terraform -chdir=prod apply";
  expect(
    await succeed(strazactl(["policy", "simulate", "-f", example("production-changes.yaml"), line])),
  ).toBe(
    `shell.exec: make
  no rule allows it, so the default applies
shell.exec: terraform -chdir=prod apply
  approve by production-changes/approve-infrastructure (a broad match: it gates, and grants nothing)
  no rule allows it, so the default applies

Decision: allow, once approved
Needs 1 approval from release-approvers, within 600s (production-changes/approve-infrastructure).
Why: production-changes/approve-infrastructure asks a person.`,
  );
});

test("without files, simulate asks the live policy about a real user", async () => {
  const server = await startServer();
  try {
    await server.apply(`${GUARD}---\napiVersion: straza.dev/v1beta1\nkind: Role\nmetadata: { name: dev }\n`);
    await server.ctl(["users", "create", "kim", "--role", "dev"]);
    expect(await server.ctl(["policy", "simulate", "--user", "kim", "reboot"])).toContain(
      "deny by guard/no-reboot",
    );
    const own = JSON.parse(await server.ctl(["policy", "simulate", "--json", "--", "rm", "-fr", "a"]));
    expect(own.decision.rule.setName).toBe("standalone-starter");
  } finally {
    await server.close();
  }
});
