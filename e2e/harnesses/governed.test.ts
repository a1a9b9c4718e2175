import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { HARNESS_NAMES } from "@/lib/harness/harness";
import { document } from "../support/documents";
import { type Server, startServer } from "../support/server";
import { HARNESSES_WANTED, PROGRAMS, PROMPT } from "./support/drive";
import { auditOf, refIn, sealedHome, until } from "./support/governed";
import { LAST_WORDS } from "./support/model-apis";
import type { CallTool } from "./support/scripted-model";

const hold = { effect: "allow", mode: "approve", approve: { roles: ["approvers"] } };
const RULES = [
  { id: "release", tools: ["shell.exec"], command: { allowPatterns: ["mktemp *"] }, ...hold },
  { id: "echo", tools: ["mcp.call"], apps: ["my-app"], toolNames: { allow: ["echo"] }, ...hold },
  {
    id: "no-keys",
    tools: ["file.write", "file.edit"],
    paths: { deny: ["${workspace}/keys.txt", "**/keep/**"] },
    reason: "Leave the keys alone",
  },
  { id: "no-helpers", tools: ["task.spawn"], effect: "deny", reason: "Do it yourself." },
];
const VERSIONS = { "claude-code": "2.1.358", codex: "0.177.4", gemini: "0.72.0" };

const WRITE_FILE = {
  "claude-code": (file_path: string) => ({ name: "Write", input: { file_path, content: "new\n" } }),
  codex: (path: string) =>
    PROGRAMS.codex.shell(
      `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+new\n*** End Patch\nEOF`,
    ),
  gemini: (file_path: string) => ({ name: "write_file", input: { file_path, content: "new\n" } }),
};

/** Other ways to the denied file, which the harness puts right only after, or before, the hook has seen them. */
const ROUNDABOUT = {
  "claude-code": (project: string) =>
    [` ${project}/keys.txt `, "~/project/keys.txt"].map(WRITE_FILE["claude-code"]),
  codex: () => ["keep/../keys.txt "].map(WRITE_FILE.codex),
  gemini: () => [
    ...["@keys.txt", "%6Beys.txt"].map(WRITE_FILE.gemini),
    {
      name: "replace",
      input: { file_path: "file", instruction: "Spoil it.", old_string: "kept", new_string: "lost" },
    },
  ],
};

const DELEGATE = {
  "claude-code": { name: "Agent", input: { description: "Help", prompt: "Help." } },
  codex: { namespace: "collaboration", name: "spawn_agent", input: { task_name: "help", message: "Help." } },
  gemini: { name: "invoke_agent", input: { agent_name: "generalist", prompt: "Help." } },
};

describe.runIf(HARNESSES_WANTED)("after nothing but enroll and install", () => {
  let server: Server;
  beforeAll(async () => {
    // A harness starts the gateway before its first hook, and that must not fall below the minimum either.
    server = await startServer({ env: { STRAZA_SESSIONS_MIN_ATTESTATION: "advisory" } });
    await server.admin.users.change({ name: "admin", grant: ["approvers"] });
    await server.apply(
      document("App", "my-app", {
        command: process.execPath,
        args: [packagePath("e2e/support/counting-server.mjs")],
      }) +
        document("Role", "dev", { access: [{ app: "my-app", tools: ["echo"] }] }) +
        document("Role", "approvers", { kind: "approver" }) +
        document("KnowledgePack", "tone", { roles: ["dev"], content: "Prefer short words." }) +
        document("PolicySet", "rules", { rules: RULES, capture: { conversations: true } }),
    );
  });
  afterAll(() => server.close());

  describe.each(HARNESS_NAMES)("%s", (harness) => {
    const user = `${harness}-user`;
    const { shell, mcp } = PROGRAMS[harness];
    const seen: Record<string, string> = {};
    const roundabout: string[] = [];
    let machine: ReturnType<typeof sealedHome>;

    async function approveWhenAsked() {
      const pending = async () => (await server.admin.approvals.list({ stage: "pending" })).items;
      await until(async () => (await pending()).length > 0);
      await server.ctl(["approvals", "approve", (await pending())[0].ref]);
    }

    /** Starting a harness takes seconds, so one session makes every call, and the tests read what came of them. */
    async function script(call: CallTool, context: string) {
      const project = join(machine.home, "project");
      const release = shell("mktemp released-XXXX");
      seen.context = context;
      seen.allowed = await call(shell("echo $((6 * 7)) | tee allowed"));
      seen.denied = await call(shell("rm -rf spare"));
      await call(WRITE_FILE[harness](join(project, "notes.txt")));
      seen.deniedWrite = await call(WRITE_FILE[harness](join(project, "keys.txt")));
      for (const write of ROUNDABOUT[harness](project)) roundabout.push(await call(write));
      seen.delegated = await call(DELEGATE[harness]);
      seen.held = await call(release);
      await server.ctl(["approvals", "approve", refIn(seen.held)]);
      seen.approved = await call(release);
      seen.heldAgain = await call(release);
      await server.ctl(["approvals", "deny", refIn(seen.heldAgain)]);
      [seen.echoed] = await Promise.all([
        call(mcp("straza", "my-app__echo", { message: "Heard you." })),
        approveWhenAsked(),
      ]);
    }

    beforeAll(async () => {
      await server.admin.users.create({ name: user, roles: ["dev"] });
      machine = sealedHome(server, harness);
      mkdirSync(join(machine.home, "project/keep"), { recursive: true });
      writeFileSync(join(machine.home, "project/keep/file"), "kept");
      mkdirSync(join(machine.home, "project/spare"));
      await machine.enrol(user);
      await machine.install();
      await machine.drive(script);
      await machine.straza("flush");
    });
    afterAll(() => machine.remove());

    test("the banner and the role's knowledge pack reach the model", () => {
      expect(seen.context).toContain(
        `Straza governance is active for this session. You are operating as "${user}" (roles: dev)`,
      );
      expect(seen.context).toContain("Prefer short words.");
    });

    test("an allowed command and an allowed write run", () => {
      expect(seen.allowed).toContain("42");
      expect([machine.read("allowed"), machine.read("notes.txt")]).toEqual(["42\n", "new\n"]);
    });

    test("a denied command and a denied write do not, and their reasons reach the model", () => {
      expect(seen.denied).toContain("Straza starter policy: recursive force-delete is denied.");
      expect(seen.deniedWrite).toContain("Leave the keys alone");
      expect(machine.list()).toContain("spare");
      expect([machine.read("keep/file"), machine.read("keys.txt")]).toEqual(["kept", undefined]);
    });

    test("a denied file stays denied however its path is spelled", () => {
      expect(roundabout).toEqual(
        ROUNDABOUT[harness]("").map(() => expect.stringContaining("Leave the keys alone")),
      );
    });

    test("a rule on delegation reaches the harness's tool for it", () => {
      expect(seen.delegated).toContain("Do it yourself.");
    });

    test("a held command runs once after approval, and then asks again", () => {
      expect(seen.held).toContain("Straza: approval requested (notified roles [approvers])");
      expect(refIn(seen.heldAgain)).not.toBe(refIn(seen.held));
      const released = machine.list().filter((name) => name.startsWith("released-"));
      expect(released).toHaveLength(1);
      expect(seen.approved).toContain(released[0]);
    });

    test("a gated gateway tool asks exactly once, and returns its result", async () => {
      expect(seen.echoed).toContain("Heard you.");
      const requests = (await auditOf(server, user)).filter(({ kind }) => kind === "approval.requested");
      expect(requests.filter(({ target }) => target.includes("echo"))).toHaveLength(1);
    });

    test("hook and gateway share one session, which names the harness's version and has the conversation", async () => {
      const decisions = (await auditOf(server, user)).filter(({ kind }) => kind === "decision");
      const [id, ...others] = new Set(decisions.map(({ session }) => session));
      expect([new Set(decisions.map(({ source }) => source)), others]).toEqual([
        new Set(["hook", "gateway"]),
        [],
      ]);
      const { items } = await server.admin.sessions.list({ user });
      expect(items.find((session) => session.id === id)).toMatchObject({
        harness: `${harness}/${VERSIONS[harness]}`,
        attestation: "advisory",
      });
      const turns = (await server.admin.sessions.transcript({ id })).items;
      expect(turns).toMatchObject([
        { speaker: "person", text: expect.stringContaining(PROMPT) },
        { speaker: "agent", text: expect.stringContaining(LAST_WORDS) },
      ]);
    });
  });

  test("an allow leaves Claude Code's own permission prompt in place", async () => {
    await server.admin.users.create({ name: "prompted", roles: ["dev"] });
    const machine = sealedHome(server, "claude-code");
    await machine.enrol("prompted");
    await machine.install();
    await machine.drive(
      async (call) =>
        expect(await call(PROGRAMS["claude-code"].shell("touch unasked"))).toMatch(/approval|permission/),
      { flags: [] },
    );
    await machine.straza("flush");
    expect(machine.read("unasked")).toBeUndefined();
    expect(await auditOf(server, "prompted")).toContainEqual(
      expect.objectContaining({ tool: "shell.exec", effect: "allow" }),
    );
    machine.remove();
  });

  test("the audit chain verifies over all of that", async () => {
    expect((await server.adminHome.strazactl(["audit", "verify"])).code).toBe(0);
  });
});
