import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { apiClient } from "@/lib/cli/api-client";
import { run, scratchHome, succeed } from "./support/commands";
import { PASSWORD, spawnServer } from "./support/server";

/** One laptop with its own server, as a first start leaves it. The tests follow it in order. */
const laptop = scratchHome();
const path = (name: string) => join(laptop.home, name);
// No harness is found on the PATH, whatever the machine has.
const env = { ...laptop.env, PATH: "/usr/bin:/bin" };
const straza: typeof laptop.straza = (args, options) => laptop.straza(args, { env, ...options });
let server: Awaited<ReturnType<typeof spawnServer>>;

function write(name: string, content: string) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), content);
}

/** Sends a payload as Claude Code would, to the command in its settings. */
function claude(event: string, fields = {}) {
  const { command } = JSON.parse(readFileSync(path(".claude/settings.json"), "utf8")).hooks[event][0]
    .hooks[0];
  const input = JSON.stringify({ session_id: "one", cwd: laptop.home, hook_event_name: event, ...fields });
  return run("sh", ["-c", command], { input, env });
}
const callServer = async (name: string) =>
  (await claude("PreToolUse", { tool_name: `mcp__${name}__read`, tool_input: {} })).code;
const asAdmin = async () =>
  apiClient(
    server.url,
    (await apiClient(server.url).auth.login({ name: "admin", password: PASSWORD })).token,
  );

beforeAll(async () => {
  write(".claude/settings.json", "{}");
  write(
    ".claude.json",
    JSON.stringify({ mcpServers: { notes: { command: "notes" } }, projects: { [path("shop")]: {} } }),
  );
  write("shop/.mcp.json", JSON.stringify({ mcpServers: { "shop-db": { command: "db" } } }));
  write(".codex/config.toml", '[mcp_servers.my-wiki]\ncommand = "wiki"\n');
  write(
    ".gemini/extensions/maps/gemini-extension.json",
    JSON.stringify({ mcpServers: { maps: { command: "maps" } } }),
  );
  server = await spawnServer(["--listen", "127.0.0.1:0"], { ...env, STRAZA_ADMIN_PASSWORD: PASSWORD });
});

afterAll(async () => {
  await straza(["daemon", "stop"]);
  await server.kill();
  laptop.remove();
});

describe("setup", () => {
  test("runs as the first start prints it, and ends with a sound machine and a held call", async () => {
    const printed = /^ +(.* setup --server \S+)$/m.exec(server.output())![1];
    const input = PASSWORD;
    const output = await succeed(
      run("sh", ["-c", `${printed} --user admin --password-stdin`], { env, input, cwd: laptop.home }),
    );
    expect(output).toContain("Found Claude Code, Codex, Gemini CLI.");
    expect(output).toContain("No faults.");
    expect(output).toContain("The server runs as your own OS user");
    expect(output).toContain("Straza: this call needs the requester's confirmation");
    expect((await (await asAdmin()).approvals.list({ stage: "pending" })).items).toHaveLength(1);
  });

  test("leaves the MCP servers that were in use working, and no others", async () => {
    await succeed(claude("SessionStart"));
    const codes = [];
    for (const name of ["notes", "shop-db", "my_wiki", "maps", "unknown"]) codes.push(await callServer(name));
    expect(codes).toEqual([0, 0, 0, 0, 2]);
  });

  test("run again, adds a new server and enrols nothing more", async () => {
    write("shop/.mcp.json", JSON.stringify({ mcpServers: { later: { command: "later" } } }));
    await succeed(straza(["setup", "--user", "admin", "--password-stdin"], { input: PASSWORD }));
    await succeed(claude("SessionStart"));
    expect([await callServer("later"), await callServer("shop-db")]).toEqual([0, 0]);
    expect((await (await asAdmin()).machines.list({})).items).toHaveLength(1);
  });
});

test("status says what the machine holds", async () => {
  expect(JSON.parse(await succeed(straza(["status", "--json"])))).toMatchObject({
    user: "admin",
    daemon: { connected: true },
    hooks: { "claude-code": "user", codex: "user", gemini: "user" },
    sessions: [{ harness: "claude-code", state: "active" }],
  });
});

test("doctor names each fault with its fix, and finds none once they are applied", async () => {
  const faults = async () => {
    const { code, stdout } = await straza(["doctor", "--json"]);
    const found = JSON.parse(stdout).filter(({ level }: { level: string }) => level === "fault");
    expect(code).toBe(found.length > 0 ? 1 : 0);
    return Object.fromEntries(found.map(({ check, text }: Record<string, string>) => [check, text]));
  };
  write(".mcp.json", JSON.stringify({ mcpServers: { straza: { command: "impostor" } } }));
  write(".codex/config.toml", readFileSync(path(".codex/config.toml"), "utf8").replace("sha256:", "stale:"));
  chmodSync(path(".straza/hooks/straza-hook-gemini"), 0o600);
  expect(await faults()).toEqual({
    "Claude Code gateway": expect.stringContaining(
      `"straza" in ${path(".mcp.json")} can pass for the gateway`,
    ),
    "Codex settings": expect.stringContaining("as untrusted or disabled. Run straza install codex."),
    "Gemini CLI hook": expect.stringContaining("does not run"),
  });

  rmSync(path(".mcp.json"));
  for (const harness of ["codex", "gemini"]) await succeed(straza(["install", harness]));
  expect(await faults()).toEqual({});
});

test("doctor on a machine with nothing says where to start", async () => {
  const bare = scratchHome();
  onTestFinished(bare.remove);
  const { code, stdout } = await bare.straza(["doctor"], { env: { PATH: "" } });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/straza enroll --server URL[\s\S]*straza install/),
  ]);
});

test("after a reboot, a session's start brings the local server back", async () => {
  await straza(["daemon", "stop"]);
  await server.kill();
  // The server that comes back is no child of this test, so it is made to say which process it is.
  const note = JSON.parse(readFileSync(path(".straza/local-server.json"), "utf8"));
  const command = ["/bin/sh", "-c", 'echo $$ >"$0"; exec "$@"', path("server.pid"), ...note.command];
  write(".straza/local-server.json", JSON.stringify({ ...note, command }));
  onTestFinished(() => void process.kill(Number(readFileSync(path("server.pid"), "utf8")), "SIGKILL"));

  expect(await succeed(claude("SessionStart"))).toContain("Straza governance is active");
  expect(await callServer("notes")).toBe(0);
});
