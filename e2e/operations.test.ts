import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { scratchDatabase, TEST_DIALECTS } from "@/lib/store/testing/databases";
import { succeed } from "./support/commands";
import { document } from "./support/documents";
import { enrolledMachine } from "./support/machine";
import { countingApp, mcpClient, textOf } from "./support/mcp";
import { PASSWORD, type Server, startServer } from "./support/server";

const flagsFor = ({ dataDir, databaseUrl }) => [
  "--data-dir",
  dataDir,
  ...(databaseUrl ? ["--database-url", databaseUrl] : []),
];
const DEPLOY = {
  id: "deploy",
  command: { allowPatterns: ["deploy"] },
  mode: "approve",
  approve: { class: "ticket", approvers: ["role:admin"] },
};

// With both databases, each is backed up and restored to the other.
describe.each(TEST_DIALECTS.map((from, index) => [from, TEST_DIALECTS.at(index - 1)!]))(
  "from %s to %s",
  (from, to) => {
    test("a backup made while serving restores whole, ends what was open, and machines follow", async () => {
      const server = await startServer({ dialect: from });
      const target = await scratchDatabase(to);
      onTestFinished(() => server.close().then(target.remove));
      const { straza, home } = server.adminHome;
      const app = countingApp(home, "counting", { TOKEN: "${secret:token}" });
      await server.ctl(["secrets", "set", "token"], { input: "very-secret-value" });
      await server.apply(
        document("App", "counting", app.spec) +
          document("Role", "dev", { access: [{ app: "counting", tools: ["*"] }] }) +
          document("PolicySet", "rules", { rules: [DEPLOY] }),
      );
      await server.admin.users.create({ name: "alice", roles: ["dev"] });
      const machine = await enrolledMachine(server, "alice");
      onTestFinished(machine.remove);
      const session = await machine.started();
      const ref = /ticket (\S+)/.exec((await session.shell("deploy")).reason!)![1];
      await server.ctl(["approvals", "approve", ref]);
      await machine.flush();
      const before = {
        audit: await server.ctl(["audit", "export"]),
        documents: await server.ctl(["export"]),
        users: await server.ctl(["users", "list", "--json"]),
      };

      const file = join(home, "backup");
      await succeed(straza(["backup", file, ...flagsFor(server)]));
      expect(statSync(file).mode & 0o077).toBe(0);
      expect(gunzipSync(readFileSync(file)).toString()).not.toContain("very-secret-value");
      // After the backup, the approval is used and a newer policy reaches the machine.
      expect((await session.shell("deploy")).code).toBe(0);
      await server.apply(
        document("PolicySet", "later", { rules: [{ id: "no-ls", command: { denyPatterns: ["ls"] } }] }),
      );
      expect((await (await machine.started()).shell("ls")).code).toBe(2);

      const restore = (backup = file) => straza(["restore", backup, ...flagsFor(target)]);
      expect((await restore()).stderr).toContain("Copy master.key");
      writeFileSync(join(target.dataDir, "master.key"), "0".repeat(64));
      expect((await restore()).stderr).toContain("not the one that the data was encrypted under");
      copyFileSync(join(server.dataDir, "master.key"), join(target.dataDir, "master.key"));
      writeFileSync(`${file}.cut`, readFileSync(file).subarray(0, -20));
      expect((await restore(`${file}.cut`)).stderr).toContain("is not a whole backup");
      await succeed(restore());
      expect((await restore()).stderr).toContain("never overwrites");

      await server.restart("SIGTERM", {
        STRAZA_DATA_DIR: target.dataDir,
        STRAZA_DATABASE_URL: target.databaseUrl,
      });
      await server.ctl(["login", "--server", server.url, "--user", "admin", "--password-stdin"], {
        input: PASSWORD,
      });
      const ids = (lines: string) => lines.split("\n").map((line) => JSON.parse(line).hash);
      expect(ids(await server.ctl(["audit", "export"]))).toEqual(expect.arrayContaining(ids(before.audit)));
      expect(await server.ctl(["audit", "verify"])).toContain("intact");
      expect(await server.ctl(["export"])).toBe(before.documents);
      const alice = (json: string) => JSON.parse(json).find(({ name }) => name === "alice");
      expect(alice(await server.ctl(["users", "list", "--json"]))).toEqual(alice(before.users));

      expect((await session.shell("deploy")).reason).toContain("restored from a backup");
      const fresh = await machine.started();
      expect((await fresh.shell("ls")).code).toBe(0);
      expect((await fresh.shell("deploy")).reason).toMatch(/ticket \S+ is pending/);
      const client = await mcpClient(
        `${server.url}/mcp`,
        await server.ctl(["tokens", "create", "--user", "alice", "--kind", "gateway"]),
      );
      expect(textOf(await client.callTool({ name: "counting__echo", arguments: { message: "hi" } }))).toBe(
        "hi",
      );
      await client.close();
    });
  },
);

describe("on one server", () => {
  let server: Server;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.close());
  const straza = (args: string[], input?: string) =>
    server.adminHome.straza([...args, ...flagsFor(server)], { input });

  test("a second server on its data directory is refused, as is a taken port", async () => {
    expect(await straza(["serve", "--listen", "127.0.0.1:0"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already using the data directory"),
    });
    expect((await straza(["serve", "--listen", new URL(server.url).host])).stderr).toContain(
      "Choose another address with --listen",
    );
  });

  test("an export verifies with no server, and one stored record edited fails both ways", async () => {
    const { home, strazactl } = server.adminHome;
    const [file, checkpoint] = [join(home, "audit.jsonl"), join(home, "checkpoint.json")];
    writeFileSync(checkpoint, await server.ctl(["audit", "checkpoint"]));
    const key = await server.ctl(["keys", "show", "audit"]);
    async function offline() {
      writeFileSync(file, `\uFEFF${(await server.ctl(["audit", "export"])).replaceAll("\n", "\r\n")}`);
      const args = ["audit", "verify", "--file", file, `--key=${key}`, "--checkpoint", checkpoint];
      return strazactl(args, { env: { STRAZA_HOME: join(home, "nothing") } });
    }
    expect((await offline()).code).toBe(0);

    const { default: Database } = await import("better-sqlite3");
    const db = new Database(join(server.dataDir, "countersign.db"));
    const rename = (to: string) =>
      db.prepare(`UPDATE "AuditRecord" SET "target" = ? WHERE "kind" = 'user.created'`).run(to);
    rename("someone");
    for (const result of [await strazactl(["audit", "verify"]), await offline()]) {
      expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("was edited") });
    }
    rename("admin");
    db.close();
  });

  test("the master key rotates while the server runs, and the old one opens nothing", async () => {
    const file = join(server.dataDir, "master.key");
    const old = readFileSync(file, "utf8");
    await succeed(straza(["rotate-master-key"]));
    expect([readFileSync(file, "utf8") === old, existsSync(`${file}.new`)]).toEqual([false, false]);
    await expect(server.restart("SIGTERM", { STRAZA_MASTER_KEY: old })).rejects.toThrow(
      "not the one that the data was encrypted under",
    );
    await server.restart();
    expect(await server.ctl(["audit", "verify"])).toContain("intact");
  });

  test("a lost password is reset from the command line, which ends the old sign-ins", async () => {
    await succeed(straza(["reset-password", "admin", "--password-stdin"], "a new password\n"));
    expect((await server.adminHome.strazactl(["whoami"])).stderr).toContain("Sign in again");
    await server.ctl(["login", "--server", server.url, "--user", "admin", "--password-stdin"], {
      input: "a new password",
    });
    expect(await server.ctl(["audit", "tail", "--kind", "user."])).toContain("user.changed");
    expect(server.output()).not.toMatch(/correct horse|a new password|cs_[a-z]+_/);
  });
});
