import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { isRefusable } from "../payload";
import { SettingsFile } from "./file";
import { jsonWithComments, plainJson } from "./json-syntax";
import type { HarnessSettings, Scope } from "./settings";

const SYSTEM = { linux: "/etc/claude-code", darwin: "/Library/Application Support/ClaudeCode" };

const directory = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));

function pathsOf(scope: Scope): [hooks: string, servers: string] {
  if (!scope.managed) {
    return [
      join(directory(), "settings.json"),
      resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"),
    ];
  }
  const system = join(scope.root, SYSTEM[scope.platform]);
  return [join(system, "managed-settings.json"), join(system, "managed-mcp.json")];
}

const obstaclesIn = (file: SettingsFile): string[] =>
  file.get("disableAllHooks") ? [`${file.path} sets disableAllHooks. Remove that key.`] : [];

export const claudeCodeSettings: HarnessSettings = {
  title: "Claude Code",
  directory,
  hooksPath: (scope) => pathsOf(scope)[0],
  open(scope) {
    const [hooksPath, serversPath] = pathsOf(scope);
    const hooks = new SettingsFile(hooksPath, plainJson);
    const servers = new SettingsFile(serversPath, plainJson);
    return {
      hooks,
      servers: { file: servers, at: ["mcpServers"] },
      files: [servers, hooks],
      obstacles: () => obstaclesIn(hooks),
    };
  },
  // Without `onFailure`, a hook that is missing, killed or late lets the tool run.
  handler: (moment, timeout) => (isRefusable(moment) ? { timeout, onFailure: "block" } : { timeout }),
  gateway: (timeoutSeconds) => ({ type: "stdio", timeout: timeoutSeconds * 1000 }),
  projectServers: (directories, user) =>
    directories.flatMap((project) => [
      { file: user.servers.file, at: ["projects", project, "mcpServers"] },
      { file: new SettingsFile(join(project, ".mcp.json"), plainJson), at: ["mcpServers"] },
    ]),
  overrides(scope, _installed, cwd) {
    const paths = scope.managed
      ? []
      : ["settings.json", "settings.local.json"].map((name) => join(cwd, ".claude", name));
    return paths.flatMap((path) => obstaclesIn(new SettingsFile(path, jsonWithComments)));
  },
  addOnServers({ hooks, servers }) {
    const plugins = Object.entries(hooks.table("enabledPlugins")).filter(([, enabled]) => enabled);
    const connectors = [servers.file.get("claudeAiMcpEverConnected") ?? []].flat().map(String);
    return [...plugins.map(([id]) => `plugin:${id.replace(/@.*/, "")}:*`), ...connectors];
  },
};
