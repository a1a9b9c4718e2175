import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { run, scratchHome, succeed } from "./support/commands";
import { document } from "./support/documents";
import { countingApp, mcpClient, textOf } from "./support/mcp";
import { PASSWORD, spawnServer } from "./support/server";
import { runsSuite } from "./support/suites";

const npm = (args: string[], cwd: string) =>
  succeed(run("npm", [...args, "--no-audit", "--no-fund"], { cwd, env: { ...process.env, JOBS: "max" } }));

/** Each installs the package into a project, as a user would. */
const SOURCES = {
  async package(project: string) {
    await npm(["pack", "--ignore-scripts", "--pack-destination", project], packagePath());
    const tarball = readdirSync(project).find((name) => name.endsWith(".tgz"));
    await npm(["install", "--ignore-scripts", `./${tarball}`], project);
    // The checkout has compiled this same binding already, which takes minutes.
    const binding = "node_modules/better-sqlite3/build";
    symlinkSync(packagePath(binding), join(project, binding));
  },
  /** Installs and builds from nothing, so it runs only by name: TEST_SUITES=git-install. */
  "git-install": (project: string) => npm(["install", `git+file://${packagePath()}`], project),
};

for (const [suite, install] of Object.entries(SOURCES)) {
  test.runIf(runsSuite(suite))(
    `${suite}: installed outside the checkout, it serves the console and governs a hook and the gateway`,
    { timeout: 900_000 },
    async () => {
      const { home, env, remove } = scratchHome();
      const project = join(home, "any prefix");
      mkdirSync(project);
      writeFileSync(join(project, "package.json"), "{}");
      await install(project);

      const bin = (name: string) => join(project, "node_modules/.bin", name);
      const server = await spawnServer(
        ["--listen", "127.0.0.1:0"],
        { ...env, STRAZA_ADMIN_PASSWORD: PASSWORD },
        { bin: bin("straza") },
      );
      onTestFinished(() => server.kill().then(remove));
      const ctl = (args: string[], input?: string) => succeed(run(bin("strazactl"), args, { env, input }));

      const page = await (await fetch(`${server.url}/sign-in`)).text();
      const script = /src="(\/_next\/static\/[^"]+)"/.exec(page)![1];
      const statuses = await Promise.all(
        [script, "/console", "/api/auth/providers"].map(
          async (path) => (await fetch(server.url + path)).status,
        ),
      );
      expect(statuses).toEqual([200, 200, 200]);

      await ctl(["login", "--server", server.url, "--user", "admin", "--password-stdin"], PASSWORD);
      await ctl(["users", "create", "alice", "--role", "dev"]);
      // These load the two libraries that are not bundled.
      const cedar = 'forbid (principal, action, resource == Tool::"counting__fail");';
      const rules = [{ id: "no-make", command: { denyPatterns: ["re:make .+"] } }];
      await ctl(
        ["apply", "--yes", "-f", "-"],
        document("App", "counting", countingApp(home).spec) +
          document("Role", "dev", { access: [{ app: "counting", tools: ["*"] }] }) +
          document("PolicySet", "rules", { rules, cedar }),
      );
      const token = (kind: string) => ctl(["tokens", "create", "--user", "alice", "--kind", kind]);
      const client = await mcpClient(`${server.url}/mcp`, await token("gateway"));
      expect(textOf(await client.callTool({ name: "counting__echo", arguments: { message: "hi" } }))).toBe(
        "hi",
      );
      await expect(client.callTool({ name: "counting__fail" })).rejects.toThrow("unknown tool");
      await client.close();

      const agent = { ...env, HOME: join(home, "agent"), STRAZA_DAEMON: "off" };
      await succeed(
        run(bin("straza"), ["enroll", "--server", server.url, "--token", await token("enroll")], {
          env: agent,
        }),
      );
      await succeed(run(bin("straza"), ["install", "claude-code"], { env: agent }));
      const { hooks } = JSON.parse(readFileSync(join(agent.HOME, ".claude/settings.json"), "utf8"));
      const fire = (event: string, fields = {}) =>
        run("sh", ["-c", hooks[event][0].hooks[0].command], {
          env: agent,
          input: JSON.stringify({ session_id: "s", cwd: home, hook_event_name: event, ...fields }),
        });
      expect((await fire("SessionStart")).stdout).toContain("Straza governance is active");
      const bash = (command: string) => fire("PreToolUse", { tool_name: "Bash", tool_input: { command } });
      expect([(await bash("ls")).code, (await bash("make all")).stderr]).toEqual([
        0,
        "Straza: blocked by policy rule rules/no-make\n",
      ]);
    },
  );
}
