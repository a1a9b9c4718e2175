import { afterAll, beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { type Home, scratchHome, succeed } from "./support/commands";
import { document } from "./support/documents";
import { enrolledMachine } from "./support/machine";
import { countingApp } from "./support/mcp";
import { PASSWORD } from "./support/server";

let server: TestServer;
let home: Home;
const ctl = (...args) => succeed(home.strazactl(args));
const json = async (...args) => JSON.parse(await ctl(...args, "--json"));

beforeAll(async () => {
  // Nothing here contacts the provider: its sign-ins are played through `admit`.
  const signIn = { oidc: { issuer: "https://id.example.com", nameClaim: "sub" } };
  server = await startTestServer({ settings: { signIn, sessions: { tokenSeconds: 2 } } });
  await server.addUser({ name: "root", consoleRole: "admin", password: PASSWORD });
  home = scratchHome();
  await succeed(
    home.strazactl(["login", "--server", server.url, "--user", "root", "--password-stdin"], {
      input: PASSWORD,
    }),
  );
});
afterAll(async () => {
  await server.close();
  home.remove();
});

test("strazactl lists every user, past the end of a page, and changes one", async () => {
  const data = Array.from({ length: 600 }, (_, n) => ({
    name: `bulk-${n}`,
    type: "human",
    agencyMode: "interactive",
  }));
  await server.core.db.user.createMany({ data });
  const names = (await json("users", "list")).map(({ name }) => name);
  expect(names.sort()).toEqual(["admin", "root", ...data.map(({ name }) => name)].sort());

  await ctl("users", "change", "bulk-7", "--sponsor", "root");
  expect(await ctl("users", "show", "bulk-7")).toMatch(/^Sponsor +root$/m);
  const refused = await home.strazactl(["users", "change", "root", "--remove-password"]);
  expect(refused.stderr).toContain("is the last admin who can sign in");
});

test("a machine stops renewing while its person is overdue at the provider", async () => {
  const signInAtProvider = () => server.signIn.admit({ iss: "https://id.example.com", sub: "ana" });
  await signInAtProvider();
  const covered = async (coverage) => (await server.admin.users.list({ search: "ANA", coverage })).items;
  expect(await covered("never")).toHaveLength(1);

  const machine = await enrolledMachine(server, "ana");
  const session = await machine.started();
  await server.core.db.user.update({ where: { name: "ana" }, data: { signInDueAt: new Date() } });
  await expect
    .poll(async () => (await session.shell("ls")).reason, { interval: 300 })
    .toMatch(/renewal was refused: "ana" has not signed in/);

  await signInAtProvider();
  expect((await (await machine.started()).shell("ls")).reason).toBeUndefined();
  expect(await covered("never")).toEqual([]);
  expect(await covered("enrolled")).toMatchObject([{ machines: 1, lastSession: { harness: "claude-code" } }]);
  await machine.remove();
});

test("a transcript is for admins in person, and each read is audited", async () => {
  await server.admin.documents.apply({
    text: document("PolicySet", "recorded", { capture: { conversations: true } }),
  });
  const editor = await server.addUser({ name: "kim", consoleRole: "editor" });
  const machine = await enrolledMachine(server, "kim");
  await (await machine.started()).report("UserPromptSubmit", { prompt: "Refund order 7\u001b[2J" });
  await machine.flush();
  const [{ id, machine: machineId }] = await json("sessions", "list", "--user", "kim");

  await expect(editor.sessions.transcript({ id })).rejects.toThrow("needs the console role admin");
  expect((await editor.audit.search({ text: "Refund order" })).items).toEqual([]);
  expect(await ctl("sessions", "transcript", id)).toContain("  Refund order 7<U+001B>[2J");
  expect((await editor.audit.search({ kind: "transcript.read" })).items).toMatchObject([
    { user: "root", session: id },
  ]);

  await ctl("sessions", "revoke", id, "--reason", "left open");
  await ctl("machines", "disable", machineId);
  expect(await ctl("sessions", "show", id)).toContain("revoked (left open)");
  expect(await json("machines", "list", "--user", "kim")).toMatchObject([
    { disabled: true, recordsMissing: 0 },
  ]);
  await machine.remove();
});

test("a role's reach names the tools that its patterns open, and the documents that mention it", async () => {
  const gate = {
    id: "ship",
    tools: ["shell.exec"],
    effect: "allow",
    mode: "approve",
    approve: { approvers: ["group:leads"] },
  };
  await server.admin.documents.apply({
    text: [
      document("App", "demo", countingApp(home.home).spec),
      document("Role", "dev", {
        access: [
          { app: "demo", tools: ["ec*", "count"] },
          { app: "later", tools: ["*"] },
        ],
      }),
      document("PolicySet", "dev-rules", { match: { roles: ["dev"] }, rules: [gate] }),
    ].join(""),
  });
  expect(await server.admin.roles.tools({ name: "dev" })).toEqual([
    { app: "demo", tools: ["count", "echo"] },
  ]);
  expect(await server.admin.roles.list()).toMatchObject([
    { name: "dev", kind: "application", policySets: ["dev-rules"] },
    { name: "leads", kind: "label", approves: ["dev-rules/ship"] },
    { name: "straza-draft-config", kind: "builtIn" },
  ]);
});
