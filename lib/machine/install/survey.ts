import { existsSync } from "node:fs";
import { HARNESS_NAMES, type HarnessName } from "@/lib/harness/harness";
import { SETTINGS } from "@/lib/harness/settings";
import { allHooks, isOurs } from "@/lib/harness/settings/hooks";
import { asHarnessSpells, GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import { findCommand } from "../harness-process";
import { systemScope, type Target, USER } from "./target";

/** The harnesses that this person has, on the PATH or by their settings. */
export function foundHarnesses(): HarnessName[] {
  return HARNESS_NAMES.filter((harness) => findCommand(harness) || existsSync(SETTINGS[harness].directory()));
}

/** Where the harness's hooks are installed. The system's take the place of the person's own. */
export function installedTarget(harness: HarnessName): Target | undefined {
  const scope = [systemScope(), USER].find((scope) =>
    allHooks(SETTINGS[harness].open(scope).hooks).some(isOurs),
  );
  return scope && { harness, scope };
}

/** The MCP servers that the harness calls directly, here or in any project that it knows, as its hook names them. */
export function directServers(harness: HarnessName): string[] {
  const settings = SETTINGS[harness];
  const user = settings.open(USER);
  const projects = [process.cwd(), ...Object.keys(user.servers.file.table("projects"))];
  const inProjects = projects.flatMap((project) => {
    try {
      return settings.projectServers([project], user);
    } catch {
      // The harness cannot read that project's servers either.
      return [];
    }
  });
  const listed = [user.servers, ...inProjects].flatMap(({ file, at }) => Object.keys(file.table(...at)));
  const names = [...listed, ...settings.addOnServers(user)].filter((name) => name !== GATEWAY_SERVER);
  return [...new Set(harness === "codex" ? names.map(asHarnessSpells) : names)];
}
