import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import type { HarnessName } from "./harness";
import { HARNESSES, readPayload } from "./payload";

const CWD = "/work/shop";

function read(harness: HarnessName, fields: object) {
  const hook_event_name = harness === "gemini" ? "BeforeTool" : "PreToolUse";
  return readPayload(
    HARNESSES[harness],
    JSON.stringify({ session_id: "s", cwd: CWD, hook_event_name, ...fields }),
  );
}
const actionsOf = (harness: HarnessName, tool_name: string, tool_input: object, more = {}) =>
  read(harness, { tool_name, tool_input, ...more }).actions;
const patch = (...lines: string[]) => ({
  command: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"),
});

describe("a built-in tool is classed by what it does", () => {
  test.each<[HarnessName, string, object, object[]]>([
    ["claude-code", "Bash", { command: "ls" }, [{ tool: "shell.exec", command: "ls", cwd: CWD }]],
    [
      "claude-code",
      "PowerShell",
      { command: "dir" },
      [{ command: "dir" }, { argv: ["pwsh", "-Command", "dir"] }],
    ],
    ["claude-code", "Monitor", { command: "tail log" }, [{ tool: "shell.exec", command: "tail log" }]],
    [
      "claude-code",
      "Monitor",
      { command: "ls", ws: { url: "wss://a.test" } },
      [{ tool: "net.fetch", url: "wss://a.test" }, { tool: "shell.exec" }],
    ],
    [
      "claude-code",
      "NotebookEdit",
      { notebook_path: "/n.ipynb" },
      [{ tool: "file.edit", paths: ["/n.ipynb"] }],
    ],
    [
      "claude-code",
      "Glob",
      { pattern: "../*.pem" },
      [{ tool: "file.read", paths: [CWD, `${CWD}/../*.pem`] }],
    ],
    [
      "claude-code",
      "Artifact",
      { file_path: "/a" },
      [{ tool: "other" }, { tool: "file.read", paths: ["/a"] }],
    ],
    ["claude-code", "WebFetch", { url: "https://a.test" }, [{ tool: "net.fetch", url: "https://a.test" }]],
    ["claude-code", "constructor", {}, [{ tool: "other", toolName: "constructor" }]],
    ["codex", "Bash", { command: "ls" }, [{ tool: "shell.exec", cwd: undefined }]],
    ["codex", "view_image", { path: "a.png" }, [{ tool: "file.read", paths: ["a.png"] }]],
    ["codex", "collaborationspawn_agent", {}, [{ tool: "task.spawn", toolName: "spawn_agent" }]],
    [
      "codex",
      "apply_patch",
      patch(
        "*** Add File: a",
        "+x",
        "*** Update File: b",
        "*** Update File: c",
        "*** Move to: d",
        "\u0085*** Delete File: e\r",
      ),
      [
        { tool: "file.write", paths: ["a", "c", "d", "e"] },
        { tool: "file.edit", paths: ["b", "c"] },
      ],
    ],
    [
      "gemini",
      "run_shell_command",
      { command: "ls", dir_path: "api" },
      [{ tool: "shell.exec", cwd: `${CWD}/api` }],
    ],
    ["gemini", "list_directory", { dir_path: ".." }, [{ tool: "file.read", paths: [".."] }]],
    [
      "gemini",
      "web_fetch",
      { prompt: "Compare https://a.test/x, and (http://b.test" },
      [{ url: "https://a.test/x," }, { url: "https://a.test/x" }, { url: "http://b.test" }],
    ],
  ])("%s %s", (harness, tool, input, actions) => {
    expect(actionsOf(harness, tool, input)).toMatchObject(actions);
  });
});

test("an MCP call names its server and tool as the server does", () => {
  const plugin = { mcp_server: { name: "plugin:kit:db.eu", source: "plugin" } };
  const cut = { mcp_context: { server_name: "crm", tool_name: "find_the_customer" } };
  expect([
    ...actionsOf("claude-code", "mcp__plugin_kit_db_eu__query", {}, plugin),
    ...actionsOf("codex", "mcp__straza__crm__find", {}),
    ...actionsOf("gemini", "mcp_crm_fi...er", {}, cut),
  ]).toMatchObject([
    { tool: "mcp.call", app: "plugin:kit:db.eu", toolName: "query" },
    { tool: "mcp.call", app: "straza", toolName: "crm__find" },
    { tool: "mcp.call", app: "crm", toolName: "find_the_customer" },
  ]);
});

describe("a path that Gemini CLI would repair is judged as repaired too", () => {
  test.each([
    ["@.ssh/key", ".ssh/key"],
    ["@/.ssh/key", ".ssh/key"],
    [".s\0sh/key", ".ssh/key"],
    ["%252Essh/key", ".ssh/key"],
    ["file:///etc/key", "/etc/key"],
  ])("%j", (file_path, repaired) => {
    expect(actionsOf("gemini", "read_file", { file_path })[0].paths).toContain(repaired);
  });

  test("an edit of a file that is not there counts for each file that it might pick instead", () => {
    const cwd = mkdtempSync(join(tmpdir(), "project-"));
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    mkdirSync(join(cwd, ".gemini"));
    writeFileSync(join(cwd, ".gemini/settings.json"), "");
    const paths = () =>
      actionsOf("gemini", "replace", { file_path: "settings.json", old_string: "a" }, { cwd })[0].paths;
    expect(paths()).toEqual(["settings.json", join(cwd, ".gemini/settings.json")]);
    writeFileSync(join(cwd, "settings.json"), "");
    expect(paths()).toEqual(["settings.json"]);
  });
});

test.each<[HarnessName, object, string]>([
  ["claude-code", { tool_name: "Bash", tool_input: { command: ["ls"] } }, "command is not text"],
  ["claude-code", { tool_name: "Write", tool_input: {} }, "file_path is missing"],
  ["claude-code", { tool_input: {} }, "tool_name is missing"],
  ["claude-code", { hook_event_name: "BeforeTool" }, "check --harness"],
  ["codex", { tool_name: "apply_patch", tool_input: patch("+x") }, "the patch names no file"],
  ["gemini", { tool_name: "mcp_crm_find", tool_input: {} }, "mcp_context is missing"],
  ["gemini", { tool_name: "glob", tool_input: {}, cwd: "shop" }, "cwd is not an absolute path"],
])("a call that cannot be read is refused with the cause (%#)", (harness, fields, cause) => {
  expect(() => read(harness, fields)).toThrow(cause);
});

test("an odd report of a call that has already run is no error", () => {
  expect(
    read("claude-code", { hook_event_name: "PostToolUse", tool_name: "Bash", tool_input: 1 }).moment,
  ).toBe("tool.post");
});
