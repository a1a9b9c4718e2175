import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { denyRule, policyYaml, yamlOf } from "@/lib/drafts/testing/documents";
import { enrolledMachine } from "./support/machine";
import { PASSWORD, type Server, startServer } from "./support/server";

let server: Server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.close());

const strazactl = (args: string[], input?: string, env?: Record<string, string>) =>
  server.adminHome.strazactl(args, { input, env });
const save = (name: string, text: string) => writeFileSync(join(server.adminHome.home, name), text);
const idIn = (output: string) => /[0-9a-f-]{36}/.exec(output)![0];

it("applies a directory as one draft, and takes back its own export unchanged", async () => {
  mkdirSync(join(server.adminHome.home, "config"));
  save(
    "config/a.yaml",
    `\uFEFF# Guards\n${policyYaml("guards", denyRule("r", "halt"))}`.replaceAll("\n", "\r\n"),
  );
  save("config/b.YML", yamlOf("Role", "dev", {}));
  expect(await server.ctl(["apply", "-f", "config"])).toMatch(
    /^\+ PolicySet\/guards\n\+ Role\/dev\nPublished version 2/,
  );
  expect(await server.apply(await server.ctl(["export"]))).toContain("Nothing to change");
});

it("names the file, line and column of an error, and changes nothing", async () => {
  save("good.yaml", yamlOf("Role", "good", {}));
  save("bad.yaml", yamlOf("Role", "bad", { kind: "aprover" }));
  const { code, stderr } = await strazactl(["apply", "--yes", "-f", "good.yaml", "bad.yaml"]);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^bad\.yaml:7:9: error: /);
  expect(await server.admin.documents.list({ kind: "Role", name: "good" })).toEqual([]);
});

it("shows a dry run's difference and risks, and publishes them only once they are accepted", async () => {
  await server.apply(policyYaml("risky", denyRule("r", "one", "two")));
  const looser = policyYaml("risky", denyRule("r", "one"));
  const dry = await server.ctl(["apply", "--dry-run", "-f", "-"], { input: looser });
  expect(dry).toMatch(/^- +- two$/m);
  expect(dry).toContain("The rule r no longer denies “two”.");
  expect((await server.admin.drafts.list()).items).toEqual([]);

  const refused = await strazactl(["apply", "-f", "-"], looser);
  expect(refused.code).toBe(1);
  expect(await server.ctl(["export", "PolicySet", "risky"])).toContain("two");
  const id = idIn(refused.stderr);
  await server.ctl(["drafts", "publish", id, "--yes"]);
  expect(await server.ctl(["export", "PolicySet", "risky"])).not.toContain("two");
  await server.ctl(["drafts", "revert", id]);
  expect(await server.ctl(["export", "PolicySet", "risky"])).toContain("two");
});

it("does not let --yes accept the risks of a revision that nobody named", async () => {
  const submit = (app: string, ...more: string[]) =>
    server.ctl(["drafts", "submit", "-f", "-", ...more], {
      input: yamlOf("Role", "swapped", { access: [{ app, tools: ["*"] }] }),
    });
  const id = await submit("notes");
  await submit("billing", "--draft", id);
  expect((await strazactl(["drafts", "publish", id, "--yes"])).stderr).toContain("add --revision 2");
  expect((await strazactl(["drafts", "publish", id, "--yes", "--revision", "1"])).stderr).toContain(
    "at revision 2, not 1",
  );
  expect(await server.ctl(["drafts", "publish", id, "--yes", "--revision", "2"])).toContain(
    "Published version",
  );
});

it("leaves an api token's documents as a draft, and says so", async () => {
  const env = { STRAZA_SERVER: server.url, STRAZA_TOKEN: await server.token("admin", "api") };
  const { code, stdout } = await strazactl(
    ["apply", "--yes", "--note", "From CI", "-f", "-"],
    yamlOf("Role", "ci", {}),
    env,
  );
  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining("Not published.") });
  expect(JSON.parse(await server.ctl(["drafts", "list", "--json"]))).toMatchObject([
    { id: idIn(stdout), title: "From CI" },
  ]);
});

it("replays what a machine recorded, and a publication and its revert reach that machine's running session", async () => {
  await server.ctl(["users", "create", "kim"]);
  const machine = await enrolledMachine(server, "kim", { daemon: true });
  try {
    const session = await machine.started();
    for (const command of ["terraform destroy", "terraform destroy", "terraform plan"])
      await session.shell(command);
    await machine.flush();

    save("infra.yaml", policyYaml("infra", denyRule("no-destroy", "terraform destroy*")));
    const replay = await server.ctl(["policy", "replay", "infra.yaml"]);
    expect(replay).toContain("Replayed 3 decisions of the last 7 days (2 distinct).");
    expect(replay).toMatch(
      /Newly denied: 2\nFor kim \(2\)\n.*\n2 +kim +allowed +infra\/no-destroy +terraform destroy/,
    );

    const reason = async () => (await session.shell("terraform destroy")).reason;
    const id = idIn(await server.ctl(["apply", "-f", "infra.yaml"]));
    await expect.poll(reason).toBe("Straza: blocked by policy rule infra/no-destroy");
    await server.ctl(["drafts", "revert", id, "--yes"]);
    await expect.poll(reason).toBeUndefined();

    await machine.strazactl(["login", "--server", server.url, "--user", "admin", "--password-stdin"], {
      input: PASSWORD,
    });
    const limited = await machine.strazactl(["apply", "--yes", "-f", "-"], {
      input: yamlOf("Role", "from-a-laptop", {}),
    });
    expect(limited.stdout).toContain("Not published. This machine is enrolled");
  } finally {
    await machine.remove();
  }
});
