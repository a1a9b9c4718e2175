import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { JsonObject } from "@/lib/base/json";
import { localDisk } from "@/lib/policy/local-disk";
import { SettingsFile } from "./file";
import { allHooks, isOurs } from "./hooks";
import { jsonWithComments } from "./json-syntax";
import type { HarnessSettings, Scope, ServerTable } from "./settings";

const SYSTEM = { linux: "/etc/gemini-cli", darwin: "/Library/Application Support/GeminiCli" };

const directory = (): string => resolve(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");

const placeOf = (scope: Scope): string =>
  scope.managed ? join(scope.root, SYSTEM[scope.platform]) : directory();

const serversIn = (place: string): ServerTable => ({
  file: new SettingsFile(join(place, "settings.json"), jsonWithComments),
  at: ["mcpServers"],
});

function obstaclesIn(file: SettingsFile, hooks = file): string[] {
  if (file.get("hooksConfig", "enabled") === false)
    return [`${file.path} sets hooksConfig.enabled to false. Remove that key.`];
  const disabled = [file.get("hooksConfig", "disabled")].flat();
  const isDisabled = allHooks(hooks).some((hook) => isOurs(hook) && disabled.includes(hook.handler.command));
  return isDisabled ? [`${file.path} lists the hook in hooksConfig.disabled. Remove it there.`] : [];
}

/** Gemini CLI withholds variables that look like secrets, and in GitHub Actions nearly all, unless they are named. */
const processFields = (timeoutSeconds: number, forwarded: string[]): JsonObject => ({
  timeout: timeoutSeconds * 1000,
  env: Object.fromEntries(forwarded.map((name) => [name, `\${${name}:-}`])),
});

export const geminiSettings: HarnessSettings = {
  title: "Gemini CLI",
  directory,
  hooksPath: (scope) => join(placeOf(scope), "settings.json"),
  open(scope) {
    const servers = serversIn(placeOf(scope));
    const { file } = servers;
    return { hooks: file, servers, files: [file], obstacles: () => obstaclesIn(file) };
  },
  handler: (_moment, timeoutSeconds, forwarded) => processFields(timeoutSeconds, forwarded),
  gateway: processFields,
  projectServers: (directories) =>
    directories.slice(0, 1).map((project) => serversIn(join(project, ".gemini"))),
  overrides: (_scope, { hooks }, cwd) =>
    [directory(), join(cwd, ".gemini")]
      .map((place) => serversIn(place).file)
      .flatMap((file) => (file.path === hooks.path ? [] : obstaclesIn(file, hooks))),
  addOnServers() {
    const extensions = join(directory(), "extensions");
    const manifests = localDisk
      .list(extensions)
      .map((name) => join(extensions, name, "gemini-extension.json"));
    return manifests.flatMap((path) =>
      Object.keys(new SettingsFile(path, jsonWithComments).table("mcpServers")),
    );
  },
};
