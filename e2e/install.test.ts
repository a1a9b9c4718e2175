import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parse as parseToml } from "@decimalturn/toml-patch";
import { parse as parseJsonc } from "jsonc-parser";
import { describe, expect, onTestFinished, test } from "vitest";
import { HARNESS_NAMES } from "@/lib/harness/harness";
import { LONGEST_WAIT_SECONDS } from "@/lib/machine/hook/attempt";
import { STRAZA, scratchHome, succeed } from "./support/commands";
import { startServer } from "./support/server";

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const theirHook = (event: string) => ({
  [event]: [{ matcher: "Bash", hooks: [{ type: "command", command: "lint" }] }],
});

const THEIRS = {
  "claude-code": {
    ".claude/settings.json": json({ model: "opus", hooks: theirHook("PreToolUse") }),
    ".claude.json": json({ mcpServers: { notes: { command: "notes" } }, tips: 3 }).replace(
      "3",
      "9007199254740993",
    ),
  },
  codex: {
    ".codex/hooks.json": json({ hooks: theirHook("PreToolUse") }),
    ".codex/config.toml":
      '# Mine\nmodel = "fast" # for now\n\n[mcp_servers.notes]\ncommand = "notes"\nweight = 1.0\n',
  },
  gemini: {
    ".gemini/settings.json":
      '// Mine\r\n{\r\n\t"ui": { "theme": "dark" }, /* for now */\r\n\t"hooks": {\r\n\t\t"AfterModel": [] // none\r\n\t} // last\r\n}\r\n',
  },
};

function homeWith(files: Record<string, string | Buffer> = {}) {
  const scratch = scratchHome();
  onTestFinished(scratch.remove);
  const path = (name: string) => join(scratch.home, name);
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const read = (name: string) => readFileSync(path(name), "utf8");
  const names = () =>
    (readdirSync(scratch.home, { recursive: true }) as string[]).filter((name) =>
      statSync(path(name)).isFile(),
    );
  return {
    ...scratch,
    path,
    write,
    read,
    all: () => Object.fromEntries(names().map((name) => [name, read(name)])),
  };
}

describe.each(HARNESS_NAMES)("%s", (harness) => {
  test("installing twice changes nothing more, and uninstalling gives back the person's files byte for byte", async () => {
    const home = homeWith(THEIRS[harness]);
    await succeed(home.straza(["install", harness]));
    const installed = home.all();
    expect(installed).not.toMatchObject(THEIRS[harness]);
    expect(await succeed(home.straza(["install", harness]))).toContain("Already installed");
    expect(home.all()).toEqual(installed);
    await succeed(home.straza(["uninstall", harness]));
    expect(home.all()).toEqual(THEIRS[harness]);
  });

  test("in an empty home, uninstalling leaves no file", async () => {
    const home = homeWith();
    await succeed(home.straza(["install", harness]));
    await succeed(home.straza(["uninstall", harness]));
    expect(home.all()).toEqual({});
  });
});

test("the hook comes after the person's own, blocks on failure, and like the gateway outlasts the longest wait", async () => {
  const home = homeWith({ ...THEIRS["claude-code"], ...THEIRS.codex, ...THEIRS.gemini });
  for (const harness of HARNESS_NAMES) await succeed(home.straza(["install", harness]));
  const [theirs, ours] = JSON.parse(home.read(".claude/settings.json")).hooks.PreToolUse;
  const gemini = parseJsonc(home.read(".gemini/settings.json"));
  const codex = parseToml(home.read(".codex/config.toml")).mcp_servers.straza;

  expect([theirs.hooks[0].command, ours.hooks[0].onFailure]).toEqual(["lint", "block"]);
  expect(codex).toMatchObject({
    args: [STRAZA, "mcp", "--harness", "codex"],
    env: { STRAZA_HOME: home.path(".straza") },
  });
  const seconds = [
    ours.hooks[0].timeout,
    codex.tool_timeout_sec,
    gemini.hooks.BeforeTool[0].hooks[0].timeout / 1000,
    gemini.mcpServers.straza.timeout / 1000,
  ];
  expect(Math.min(...seconds)).toBeGreaterThan(LONGEST_WAIT_SECONDS);
});

test.each([
  ["claude-code", ".claude/settings.json", '{\n"model": }', "line 2 is not valid JSON"],
  [
    "claude-code",
    ".claude/settings.json",
    "{ // mine\n}",
    "line 1 has a comment, which makes the harness ignore",
  ],
  ["claude-code", ".claude/settings.json", '{"hooks":{},"hooks":{}}', 'repeats the key "hooks"'],
  ["claude-code", ".claude/settings.json", '{"hooks":{"Stop":{}}}', "hooks.Stop is not a list"],
  [
    "claude-code",
    ".claude.json",
    '{"mcpServers":{"straza":{"command":"other"}}}',
    'another MCP server named "straza"',
  ],
  ["codex", ".codex/hooks.json", '{"version":1}', 'the key "version" makes Codex ignore'],
  ["codex", ".codex/config.toml", 'a = 1\ntoken = "secret', "line 2 is not valid TOML"],
  ["gemini", ".gemini/settings.json", "[]", "it is not a JSON object"],
  ["gemini", ".gemini/settings.json", Buffer.from("\ufeff{}", "utf16le"), "it is not saved as UTF-8"],
])("%s refuses a bad %s (%#), and writes no file at all", async (harness, name, content, cause) => {
  const home = homeWith({ [name]: content });
  const before = home.all();
  const { code, stderr } = await home.straza(["install", harness]);
  expect([code, home.all()]).toEqual([1, before]);
  expect(stderr).toContain(`${home.path(name)} cannot be used: `);
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain("secret");
});

test("settings that are a link stay one, and keep their mode", async () => {
  const home = homeWith({ "dotfiles/claude.json": '\ufeff{"model":"opus"}', ".claude/other": "" });
  chmodSync(home.path("dotfiles/claude.json"), 0o640);
  symlinkSync("../dotfiles/claude.json", home.path(".claude/settings.json"));
  await succeed(home.straza(["install", "claude-code"]));
  expect(lstatSync(home.path(".claude/settings.json")).isSymbolicLink()).toBe(true);
  expect(JSON.parse(home.read("dotfiles/claude.json"))).toMatchObject({ model: "opus", hooks: {} });
  expect(statSync(home.path("dotfiles/claude.json")).mode & 0o777).toBe(0o640);
});

test("installing with another STRAZA_HOME replaces the hooks, and keeps what was added to the gateway's entry", async () => {
  const home = homeWith();
  await succeed(home.straza(["install", "gemini"]));
  home.write(
    ".gemini/settings.json",
    home.read(".gemini/settings.json").replace('"straza": {', '"straza": { "trust": true,'),
  );
  await succeed(home.straza(["install", "gemini"], { env: { STRAZA_HOME: home.path("it's here") } }));
  const { hooks, mcpServers } = JSON.parse(home.read(".gemini/settings.json"));
  expect(hooks.BeforeTool).toMatchObject([
    { hooks: [{ command: `'${home.home}/it'\\''s here/hooks/straza-hook-gemini'` }] },
  ]);
  expect(mcpServers.straza).toMatchObject({ trust: true, env: { STRAZA_HOME: home.path("it's here") } });
});

test("a byte order mark, which makes Codex ignore its hooks, is found by doctor and taken out by install", async () => {
  const home = homeWith();
  await succeed(home.straza(["install", "codex"]));
  const installed = home.read(".codex/hooks.json");
  home.write(".codex/hooks.json", `\ufeff${installed}`);
  expect((await home.straza(["doctor"])).stdout).toContain("it starts with a byte order mark");
  await succeed(home.straza(["install", "codex"]));
  expect(home.read(".codex/hooks.json")).toBe(installed);
});

test("each harness's own variable moves its settings", async () => {
  const home = homeWith();
  const env = {
    CLAUDE_CONFIG_DIR: home.path("a"),
    CODEX_HOME: home.path("b"),
    GEMINI_CLI_HOME: home.path("c"),
  };
  for (const harness of HARNESS_NAMES) await succeed(home.straza(["install", harness], { env }));
  expect(
    Object.keys(home.all())
      .filter((name) => !name.startsWith(".straza"))
      .sort(),
  ).toEqual([
    "a/.claude.json",
    "a/settings.json",
    "b/config.toml",
    "b/hooks.json",
    "c/.gemini/settings.json",
  ]);
});

test("a Codex hook that was added after ours keeps its trust when ours goes, and an untrusted one gains none", async () => {
  const home = homeWith();
  await succeed(home.straza(["install", "codex"]));
  const settings = JSON.parse(home.read(".codex/hooks.json"));
  for (const event of ["PreToolUse", "Stop"]) settings.hooks[event].push(...theirHook(event)[event]);
  home.write(".codex/hooks.json", json(settings));
  const key = (group: number) => `${home.path(".codex/hooks.json")}:pre_tool_use:${group}:0`;
  home.write(
    ".codex/config.toml",
    `${home.read(".codex/config.toml")}\n[hooks.state."${key(1)}"]\ntrusted_hash = "theirs"\n`,
  );
  await succeed(home.straza(["uninstall", "codex"]));
  expect(parseToml(home.read(".codex/config.toml"))).toEqual({
    hooks: { state: { [key(0)]: { trusted_hash: "theirs" } } },
  });
});

test("an install that the harness would not run says so, and fails", async () => {
  const home = homeWith({ ".claude/settings.json": '{"disableAllHooks":true}' });
  expect(await home.straza(["install", "claude-code"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("sets disableAllHooks"),
  });
});

test.runIf(process.platform === "linux")(
  "a managed install under a root pins the server, and comes out again offline",
  async () => {
    const home = homeWith();
    const server = await startServer();
    const managed = ["--managed", "--root", home.path("image")];
    try {
      for (const harness of HARNESS_NAMES)
        await succeed(home.straza(["install", harness, ...managed, "--server", server.url]));
    } finally {
      await server.close();
    }
    expect(JSON.parse(home.read("image/etc/straza/server.json"))).toEqual({
      server: server.url,
      key: expect.any(String),
    });
    expect(parseToml(home.read("image/etc/codex/requirements.toml"))).toEqual({ features: { hooks: true } });
    expect(JSON.stringify(home.all())).not.toContain(home.home);
    expect(statSync(home.path("image/etc/gemini-cli/settings.json")).mode & 0o777).toBe(0o644);

    for (const harness of HARNESS_NAMES) {
      expect(existsSync(home.path("image/etc/straza/server.json"))).toBe(true);
      await succeed(home.straza(["uninstall", harness, ...managed]));
    }
    expect(home.all()).toEqual({});
  },
);
