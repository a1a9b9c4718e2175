import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { localDisk } from "@/lib/policy/local-disk";
import { claudeCodeSettings } from "./claude-code";
import { keepingTrust, untrustedHooks } from "./codex-trust";
import { SettingsFile } from "./file";
import { allHooks, isOurs } from "./hooks";
import { plainJson } from "./json-syntax";
import type { HarnessSettings, OpenSettings, Scope, ServerTable } from "./settings";
import { toml } from "./toml-syntax";

/** Codex lowers a longer timeout to this, and warns. */
const SESSION_END_SECONDS = 3;
/** Long enough for a check-in that has to start the local server. */
const STARTUP_SECONDS = 60;

/** Spelled as Codex spells it in a trust key: it follows the links in `CODEX_HOME`, and not those in its default. */
function directory(): string {
  const { CODEX_HOME } = process.env;
  return CODEX_HOME ? localDisk.realPath(resolve(CODEX_HOME)) : join(homedir(), ".codex");
}

const placeOf = (scope: Scope): string => (scope.managed ? join(scope.root, "/etc/codex") : directory());

const serversIn = (place: string): ServerTable => ({
  file: new SettingsFile(join(place, "config.toml"), toml),
  at: ["mcp_servers"],
});

function hooksIn(place: string): SettingsFile {
  const hooks = new SettingsFile(join(place, "hooks.json"), plainJson);
  const unknown = Object.keys(hooks.table()).find((key) => key !== "hooks" && key !== "description");
  if (unknown) throw hooks.refusal(`the key "${unknown}" makes Codex ignore the whole file`);
  return hooks;
}

function openUser(place: string): OpenSettings {
  const hooks = hooksIn(place);
  const servers = serversIn(place);
  const config = servers.file;
  return {
    hooks,
    servers,
    files: [config, hooks],
    aroundHookChange: (change) => keepingTrust(hooks, config, change),
    obstacles() {
      const off = ["hooks", "codex_hooks"].find((feature) => config.get("features", feature) === false);
      if (off) return [`${config.path} sets features.${off} = false. Remove that key.`];
      const skipped = untrustedHooks(hooks, config)
        .map(({ event }) => event)
        .join(", ");
      return skipped
        ? [`Codex skips the hooks for ${skipped}, as untrusted or disabled. Run straza install codex.`]
        : [];
    },
  };
}

function openSystem(place: string): OpenSettings {
  const hooks = hooksIn(place);
  const servers = serversIn(place);
  const requirements = new SettingsFile(join(place, "requirements.toml"), toml);
  const HOOKS_ON = ["features", "hooks"];
  return {
    hooks,
    servers,
    files: [servers.file, requirements, hooks],
    // Otherwise `codex --disable hooks` turns them off. It stays for as long as any hook does.
    aroundHookChange(change) {
      const hadOurs = allHooks(hooks).some(isOurs);
      change();
      if (allHooks(hooks).some(isOurs)) requirements.set(HOOKS_ON, true);
      else if (hadOurs && allHooks(hooks).length === 0 && !requirements.get("hooks"))
        requirements.remove(HOOKS_ON);
    },
    obstacles: () =>
      requirements.get(...HOOKS_ON) === true
        ? []
        : [`${requirements.path} lacks features.hooks = true. Add it.`],
  };
}

export const codexSettings: HarnessSettings = {
  title: "Codex",
  directory,
  hooksPath: (scope) => join(placeOf(scope), "hooks.json"),
  open(scope) {
    const settings = (scope.managed ? openSystem : openUser)(placeOf(scope));
    const { path, hasByteOrderMark } = settings.hooks;
    const marked = `Codex ignores ${path}, as it starts with a byte order mark. Run straza install again.`;
    return hasByteOrderMark ? { ...settings, obstacles: () => [marked] } : settings;
  },
  handler: (moment, timeout, forwarded) =>
    claudeCodeSettings.handler(moment, moment === "session.end" ? SESSION_END_SECONDS : timeout, forwarded),
  gateway: (timeoutSeconds, forwarded) => ({
    env_vars: forwarded,
    startup_timeout_sec: STARTUP_SECONDS,
    tool_timeout_sec: timeoutSeconds,
  }),
  projectServers: (directories) => directories.map((project) => serversIn(join(project, ".codex"))),
  addOnServers: () => [],
};
