import { existsSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { succeed } from "./support/commands";
import { document } from "./support/documents";
import { enrolledMachine, type ScratchMachine, scratchMachine } from "./support/machine";
import { countingApp } from "./support/mcp";
import { type Server, startServer } from "./support/server";

const FORCE_DELETE =
  "Straza starter policy: recursive force-delete is denied. Delete files individually, or an admin can edit the standalone-starter PolicySet.";
const NO_SESSION = "Straza: no active Straza session. Restart the session so straza can check in";
const KEY = "ghp_Zx8Qw3Er5Ty7Ui9Op1As2Df4Gh6Jk8Lz0Xc1V";

let server: Server;

const hold = { effect: "allow", mode: "approve", approve: { roles: ["release-approvers"] } };
const RULES = [
  {
    id: "no-force-push",
    tools: ["shell.exec"],
    command: { denyPatterns: ["git push --force*"] },
    effect: "deny",
  },
  { id: "deploy", tools: ["shell.exec"], command: { allowPatterns: ["deploy *", "touch held*"] }, ...hold },
  { id: "prod-files", tools: ["file.write"], paths: { allow: ["**/prod/**"] }, ...hold },
  { id: "repos", tools: ["mcp.call"], apps: ["my-repos"], effect: "allow" },
  { id: "keep", tools: ["mcp.call"], apps: ["my-repos"], toolNames: { deny: ["admin.drop-*", "re:.*-all"] } },
  {
    id: "merge",
    tools: ["mcp.call"],
    apps: ["my-repos"],
    toolNames: { allow: ["merge-pull_request"] },
    ...hold,
  },
  { id: "lock-files", tools: ["file.edit"], paths: { allow: ["**/*.lock"] }, ...hold },
];

const CEDAR = '@id("no-wipe") forbid (principal, action, resource == Tool::"my-repos__wipe-disk");';

beforeAll(async () => {
  server = await startServer();
  await server.admin.users.change({ name: "admin", grant: ["release-approvers"] });
  await server.admin.users.create({ name: "alice", roles: ["dev"] });
  await server.admin.users.create({ name: "kim", roles: ["support"] });
  await server.apply(
    document("PolicySet", "dev-rules", { rules: RULES, cedar: CEDAR }) +
      document("Role", "release-approvers", { kind: "approver" }) +
      document("PolicySet", "recorded", { match: { roles: ["support"] }, capture: { conversations: true } }) +
      document("KnowledgePack", "huge", { roles: ["support"], content: "x".repeat(20_000) }) +
      document("KnowledgePack", "tone", { roles: ["support"], content: "Be kind." }),
  );
});
afterAll(() => server.close());

const refOf = (reason?: string) => /\(ref (\S+)\)/.exec(reason ?? "")![1];
const exported = async () =>
  (await server.ctl(["audit", "export"])).split("\n").map((line) => JSON.parse(line));

describe.each([
  ["straza hook", false],
  ["the launcher and the daemon", true],
])("through %s", (_, daemon) => {
  let machine: ScratchMachine;
  beforeAll(async () => {
    machine = await enrolledMachine(server, "alice", { daemon });
  });
  afterAll(() => machine.remove());

  test("a session starts with the banner, and with one line for the person", async () => {
    const { code, json } = await machine.session().start();
    const id = /policy snapshot (\w{12}),/.exec(json.hookSpecificOutput.additionalContext)![1];
    expect([code, json]).toEqual([
      0,
      {
        hookSpecificOutput: {
          hookEventName: "SessionStart",
          additionalContext: `Straza governance is active for this session. You are operating as "alice" (roles: dev) against ${server.url}; policy snapshot ${id}, attestation advisory. Tool use is checked locally against signed policy and every decision is audited. A denied tool call always carries its reason: relay it to the user and do not retry or work around the denial.`,
        },
        systemMessage: `🛡 Straza governance active: alice (roles: dev) on ${server.url}, policy ${id}, attestation advisory`,
      },
    ]);
  });

  test("an allow is silence, and a deny carries its reason in Claude Code's format", async () => {
    const session = await machine.started();
    expect(await session.shell("echo '$(hi)' \\ `x` EOF")).toMatchObject({ code: 0, stdout: "", stderr: "" });
    expect((await session.shell("cd . && rm -fr build")).reason).toBe(FORCE_DELETE);
    expect(await session.shell("git push -f")).toMatchObject({
      code: 2,
      stdout: `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Straza: blocked by policy rule dev-rules/no-force-push"}}\n`,
      stderr: "Straza: blocked by policy rule dev-rules/no-force-push\n",
    });
  });

  test("a server that the harness calls directly needs a rule, even if it calls itself straza", async () => {
    const session = await machine.started();
    expect((await session.tool("mcp__github__create_issue", {})).reason).toBe(
      "Straza: no role of yours has access to MCP tool github/create_issue. Ask an admin to give a role you hold access to it, or to allow it by policy.",
    );
    expect((await session.tool("mcp__straza__approval_status", {})).code).toBe(2);
  });

  test("a PowerShell line passes a deny list, unless it reads as a denied command", async () => {
    const session = await machine.started();
    expect((await session.tool("PowerShell", { command: "Get-ChildItem -Recurse" })).code).toBe(0);
    expect((await session.tool("PowerShell", { command: "git push --force" })).code).toBe(2);
  });

  test("a rule holds for a direct server's tool, however the harness spells its dashes and dots", async () => {
    const claude = await machine.started();
    expect((await claude.tool("mcp__my-repos__admin_drop-repo", {})).reason).toMatch(/dev-rules\/keep$/);
    expect((await claude.tool("mcp__my-repos__admin_drop_repo", {})).code).toBe(0);

    const other = await enrolledMachine(server, "alice", { harness: "codex" });
    onTestFinished(other.remove);
    const codex = await other.started();
    const reasonFor = async (tool: string) => (await codex.tool(`mcp__my_repos__${tool}`, {})).reason;
    expect(await reasonFor("list_repos")).toBeUndefined();
    expect(await reasonFor("admin_drop_repo")).toMatch(/dev-rules\/keep$/);
    expect(await reasonFor("close_all")).toMatch(/dev-rules\/keep$/);
    expect(await reasonFor("wipe_disk")).toMatch(/no-wipe/);
    await server.ctl(["approvals", "approve", refOf(await reasonFor("merge_pull_request"))]);
    expect(await reasonFor("merge_pull_request")).toBeUndefined();
  });

  test("a held command is denied with a reference, passes once after approval, and then asks again", async () => {
    const [session, other] = [await machine.started(), await machine.started()];
    const { reason } = await session.shell("deploy prod");
    const ref = refOf(reason);
    expect(reason).toBe(
      `Straza: approval requested (notified roles [release-approvers]); a person decides on the self-service page (${server.publicUrl}/self-service/), the console, or an enrolled phone. Wait for the decision with the straza__approval_await tool, then retry (ref ${ref})`,
    );
    await server.ctl(["approvals", "approve", ref]);
    expect(refOf((await other.shell("deploy prod")).reason)).not.toBe(ref);
    expect(await session.shell("deploy prod")).toMatchObject({ code: 0, stdout: "" });
    expect(refOf((await session.shell("deploy prod")).reason)).not.toBe(ref);
  });

  test("a gate that fires only through a link on this machine still holds the call", async () => {
    const session = await machine.started();
    symlinkSync(join(machine.project, "prod/config"), join(machine.project, "innocent"));
    expect((await session.shell("echo x > innocent")).reason).toContain("approval requested");
    expect((await session.tool("Write", { file_path: "innocent", content: "x" })).reason).toContain(
      "approval requested",
    );
  });

  test("a malformed payload is denied with its cause, as is a call outside a session", async () => {
    const session = await machine.started();
    const bash = (tool_input) => session.payload("PreToolUse", { tool_name: "Bash", tool_input });
    for (const [payload, cause] of [
      ["", "not valid JSON"],
      ["[]", "not a JSON object"],
      [bash({ command: ["rm"] }), "command is not text"],
      [bash(null), "tool_input is not an object"],
      [bash({ command: "ls" }).replace('"command"', '"command":"rm -rf /","command"'), "duplicate key"],
      [session.payload("BeforeTool", {}), 'no event "BeforeTool"'],
      [bash({ command: "ls", pad: "x".repeat(17 << 20) }), "limit of 16 MiB"],
    ]) {
      expect(await machine.pipe(payload)).toMatchObject({ code: 2, reason: expect.stringContaining(cause) });
    }
    expect((await machine.session().shell("ls")).reason).toBe(NO_SESSION);
    expect((await machine.session().report("UserPromptSubmit", { prompt: "hi" })).code).toBe(0);
    await session.report("SessionEnd");
    expect((await session.shell("ls")).reason).toBe(NO_SESSION);
  });

  test("decisions reach the audit by themselves, masked, and the state stays private", async () => {
    const marker = `marker-${daemon}`;
    await (await machine.started()).shell(`GITHUB_TOKEN=${KEY} ./${marker} \0 \ud800`);
    const find = async () => (await server.admin.audit.search({ text: marker })).items;
    await expect.poll(find).toMatchObject([{ user: "alice", source: "hook", tool: "shell.exec" }]);
    expect(JSON.stringify(await exported())).not.toContain(KEY);
    await machine.flush();
    const modes = ["", ...readdirSync(machine.state)].map(
      (name) => statSync(join(machine.state, name)).mode & 0o077,
    );
    expect(new Set(modes)).toEqual(new Set([0]));
  });
});

test("Codex and Gemini get their own formats, and a patch is judged by each of its files", async () => {
  const [codex, gemini] = await Promise.all(
    ["codex", "gemini"].map((harness) => enrolledMachine(server, "alice", { harness, daemon: true })),
  );
  onTestFinished(() => Promise.all([codex.remove(), gemini.remove()]));

  const coding = await codex.started();
  expect(await coding.shell("rm -rf x")).toMatchObject({ code: 2, stdout: "", stderr: `${FORCE_DELETE}\n` });
  const patch = async (...lines: string[]) =>
    (await coding.tool("apply_patch", { command: lines.join("\n") })).reason;
  expect(await patch("*** Add File: a", "*** Update File: b")).toBeUndefined();
  expect(await patch("*** Add File: a", "*** Update File: .codex/config.toml")).toContain("holds the hooks");
  expect(await patch("*** Add File: a", "*** Update File: b.lock")).toContain("approval requested");
  expect(await patch("*** Add File: prod/a", "*** Update File: b.lock")).toContain("Split it");

  const chat = gemini.session();
  const { json } = await chat.start();
  expect(json.additionalContext).toMatch(/^Straza governance is active/);
  expect(json.hookSpecificOutput.additionalContext).toBe(json.additionalContext);
  expect((await chat.shell("rm -rf x")).json).toEqual({ decision: "deny", reason: FORCE_DELETE });
  expect((await chat.shell("ls")).json).toEqual({});
});

test("a call through the installed gateway is left to it, unless no role reaches the tool or a project's server took its name", async () => {
  await server.apply(
    document("Role", "issues", { access: [{ app: "git-hub", tools: ["create.*"] }] }) +
      document("App", "git-hub", countingApp(server.adminHome.home).spec) +
      document("PolicySet", "issues", { rules: [{ id: "hold", apps: ["git-hub"], ...hold }] }),
  );
  await server.admin.users.create({ name: "lee", roles: ["issues"] });
  const machine = await enrolledMachine(server, "lee");
  onTestFinished(machine.remove);
  await succeed(machine.straza(["install", "claude-code"]));
  const session = await machine.started();
  const call = async (name: string, source = "user") =>
    (await session.tool(`mcp__straza__${name}`, {}, { mcp_server: { name: "straza", source } })).reason;

  expect(await call("git-hub__create_issue")).toBeUndefined();
  expect(await call("straza__approval_status")).toBeUndefined();
  expect(await call("git_hub__delete_repo")).toContain(
    "no role of yours has access to MCP tool git-hub/delete_repo.",
  );
  expect(await call("git-hub__create_issue", "project")).toContain("MCP tool straza/git-hub__create_issue.");
});

test("a recorded session says so, carries the packs that fit, and stores its turns masked", async () => {
  const machine = await enrolledMachine(server, "kim");
  onTestFinished(machine.remove);
  const session = machine.session();
  const context = (await session.start()).json.hookSpecificOutput.additionalContext;
  expect(context).toContain(
    "work around the denial. Recording is on: by policy, the prompts and responses of this session are recorded with secrets masked to the audit system.\n\n## Knowledge pack: tone\nBe kind.",
  );
  expect(context).toContain("were left out: huge.");
  expect((await session.start("compact")).json.hookSpecificOutput.additionalContext).toBe(context);

  await session.report("UserPromptSubmit", { prompt: `use ${KEY}` });
  await session.report("Stop", { last_assistant_message: "Done." });
  await session.report("SessionEnd");
  const [{ id }, ...others] = (await server.admin.sessions.list({ user: "kim" })).items;
  expect(others).toEqual([]);
  expect((await server.admin.sessions.transcript({ id })).items).toMatchObject([
    { speaker: "person", text: expect.stringMatching(/^use \S*\[masked\]$/) },
    { speaker: "agent", text: "Done." },
  ]);
});

test("a CI job needs only an agent token, and its records are uploaded when its session ends", async () => {
  await server.admin.users.create({ name: "ci-bot", type: "agent", sponsor: "alice" });
  const job = scratchMachine({
    env: { STRAZA_SERVER: server.url, STRAZA_TOKEN: await server.token("ci-bot", "agent") },
  });
  onTestFinished(job.remove);
  const session = await job.started();
  expect((await session.shell("rm -rf x")).reason).toBe(FORCE_DELETE);
  await session.report("SessionEnd");
  const kinds = (await exported()).filter(({ user }) => user === "ci-bot").map(({ kind }) => kind);
  expect(kinds.sort()).toEqual(["decision", "session.ended", "session.started"]);
});

test("straza exec runs an allowed command, exits 2 on a deny, and runs a held one once after approval", async () => {
  const machine = await enrolledMachine(server, "alice");
  onTestFinished(machine.remove);
  const exec = (...argv: string[]) => machine.straza(["exec", "--", ...argv]);
  expect(await exec("sh", "-c", "echo ran; exit 7")).toMatchObject({ code: 7, stdout: "ran\n" });
  await exec("true", "--password", "hunter2");
  const audit = JSON.stringify(await exported());
  expect(audit).toContain('["true","--password","[masked]"]');
  expect(audit).not.toContain("hunter2");
  writeFileSync(join(machine.project, "kept"), "");
  expect(await exec("rm", "-rf", "kept")).toMatchObject({ code: 2, stderr: `${FORCE_DELETE}\n` });

  await server.ctl(["approvals", "approve", refOf((await exec("touch", "held")).stderr)]);
  expect(["kept", "held"].map((name) => existsSync(join(machine.project, name)))).toEqual([true, false]);
  expect([(await exec("touch", "held")).code, (await exec("touch", "held")).code]).toEqual([0, 2]);
  expect(existsSync(join(machine.project, "held"))).toBe(true);
});

test("an enroll token works once, and the audit verifies over all of the above", async () => {
  const token = await server.token("alice", "enroll");
  const machine = scratchMachine();
  onTestFinished(machine.remove);
  const enrol = () => machine.straza(["enroll", "--server", server.url, "--token", token]);
  expect((await machine.session().start()).reason).toMatch(
    /^Straza: checkin failed: This machine is not enrolled/,
  );
  expect((await enrol()).code).toBe(0);
  expect(await enrol()).toMatchObject({ code: 1, stderr: expect.stringContaining("already used") });
  expect(await server.ctl(["audit", "verify"])).toContain("The audit is intact");
});
