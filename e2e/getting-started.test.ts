import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { run, STRAZA, STRAZACTL, succeed } from "./support/commands";
import { mcpClient, textOf } from "./support/mcp";
import { startServer } from "./support/server";

/** The page's own strazactl lines, but the one that opens a browser. `straza setup` has tests of its own. */
function commandsIn(page: string) {
  const blocks = [...readFileSync(packagePath(page), "utf8").matchAll(/```sh\n(.*?)```/gs)];
  return blocks.flatMap(([, block]) => block.split("\n")).filter((line) => /^strazactl (?!login)/.test(line));
}

test.each(["README.md", "docs/getting-started.md"])(
  "the commands in %s run as written, and govern the notes server",
  async (page) => {
    const server = await startServer({ env: { STRAZA_APPROVAL_UNSIGNED_OWN_DECISIONS: "true" } });
    onTestFinished(server.close);
    const { home, env } = server.adminHome;
    mkdirSync(join(home, "bin"));
    symlinkSync(STRAZA, join(home, "bin/straza"));
    symlinkSync(STRAZACTL, join(home, "bin/strazactl"));
    // npx finds the pinned server here, as it does in a checkout, and downloads nothing.
    symlinkSync(packagePath("node_modules"), join(home, "node_modules"));
    writeFileSync(join(home, "package.json"), readFileSync(packagePath("package.json")));

    const commands = commandsIn(page);
    expect(commands.length).toBeGreaterThan(1);
    for (const command of commands) {
      await succeed(
        run("sh", ["-c", command], { cwd: packagePath(), env: { ...env, PATH: `${home}/bin:${env.PATH}` } }),
      );
    }

    const client = await mcpClient(`${server.url}/mcp`, await server.token("admin", "gateway"));
    const path = join(home, "countersign-notes/first.md");
    const written = client.callTool({ name: "notes__write_file", arguments: { path, content: "Hello." } });
    const pending = async () => (await server.admin.approvals.list({ stage: "pending" })).items;
    await expect.poll(pending).toHaveLength(1);
    await server.ctl(["approvals", "approve", (await pending())[0].ref]);
    expect(textOf(await written)).toContain("Successfully wrote");
    expect(readFileSync(path, "utf8")).toBe("Hello.");
    await client.close();
  },
);
