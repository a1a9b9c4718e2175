import { realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { HarnessName } from "@/lib/harness/harness";
import { SETTINGS } from "@/lib/harness/settings";
import { allHooks, hasHook, isOurs } from "@/lib/harness/settings/hooks";
import type { OpenSettings, Scope } from "@/lib/harness/settings/settings";
import { valueAt } from "@/lib/harness/settings/syntax";
import { localDisk } from "@/lib/policy/local-disk";
import type { Attestation } from "@/lib/policy/types";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import { strazaBin } from "../background";
import { readIfThere } from "../files";
import { MANAGED_PIN } from "../managed-pin";
import {
  launcherPath,
  systemScope,
  type Target,
  USER,
  wantedGateway,
  wantedHooks,
  wantedLauncher,
} from "./target";

export interface Inspection {
  attestation: Attestation;
  /** The harness's MCP server named `straza` is the gateway, so the hook may leave its calls to it. */
  gatewayIsOurs: boolean;
}

const WRITABLE_BY_OTHERS = 0o022;
const STICKY = 0o1000;

/** The path and each directory above it. */
const lineage = (path: string): string[] =>
  path === dirname(path) ? [path] : [path, ...lineage(dirname(path))];

function onlyRootCanChange(path: string): boolean {
  return [...lineage(path), ...lineage(realpathSync(path))].every((step) => {
    const stats = statSync(step);
    const isClosed =
      (stats.mode & WRITABLE_BY_OTHERS) === 0 || (stats.isDirectory() && (stats.mode & STICKY) !== 0);
    return stats.uid === 0 && isClosed;
  });
}

/** The events whose hook is not as `install` would write it now. */
export function missingHooks(target: Target, { hooks }: OpenSettings): string[] {
  return Object.entries(wantedHooks(target)).flatMap(([event, group]) =>
    hasHook(hooks, event, group) ? [] : event,
  );
}

export const launcherIsCurrent = (target: Target): boolean =>
  readIfThere(launcherPath(target)) === wantedLauncher(target);

/** Why the harness's sessions cannot attest managed, or undefined if they can. */
export function whyNotManaged(harness: HarnessName): string | undefined {
  if (harness === "gemini") return "a Gemini CLI user can turn off even the system's hooks";
  const target = { harness, scope: systemScope() };
  if (!launcherIsCurrent(target) || !readIfThere(MANAGED_PIN))
    return "this copy of straza has no managed install";
  const settings = SETTINGS[harness].open(target.scope);
  if (missingHooks(target, settings).length > 0 || settings.obstacles().length > 0) {
    return "the system's settings do not run every hook";
  }
  const relied = settings.files.filter(({ text }) => text).map(({ path }) => path);
  const open = [...relied, launcherPath(target), MANAGED_PIN, strazaBin(), process.execPath].find(
    (path) => !onlyRootCanChange(path),
  );
  return open && `someone other than root can replace ${open}`;
}

export function isOurGateway(harness: HarnessName, entry: unknown): boolean {
  const wanted = wantedGateway({ harness, scope: USER });
  const same = (key: string): boolean =>
    JSON.stringify(valueAt(entry, [key])) === JSON.stringify(wanted[key]);
  return ["command", "args", "url", "httpUrl"].every(same);
}

/** In a tool's name, a server called `straza_` or `straza--x` reads as the gateway too. */
const READS_AS_GATEWAY = new RegExp(`^${GATEWAY_SERVER}([\\W_]?$|[\\W_]{2})`, "i");

/** Each entry that could answer to the gateway's name, for a session in that directory. */
export function gatewayEntries(
  harness: HarnessName,
  cwd: string,
): { name: string; path: string; isOurs: boolean }[] {
  const settings = SETTINGS[harness];
  const user = settings.open(USER);
  const directories = [...new Set([...lineage(cwd), ...lineage(localDisk.realPath(cwd))])];
  const tables = [
    settings.open(systemScope()).servers,
    user.servers,
    ...settings.projectServers(directories, user),
  ];
  return tables.flatMap(({ file, at }) =>
    Object.entries(file.table(...at))
      .filter(([name]) => READS_AS_GATEWAY.test(name))
      .map(([name, entry]) => ({ name, path: file.path, isOurs: isOurGateway(harness, entry) })),
  );
}

/** All of them must be ours, whichever the harness prefers. */
function gatewayIsOurs(harness: HarnessName, cwd: string): boolean {
  const entries = gatewayEntries(harness, cwd);
  return entries.length > 0 && entries.every(({ isOurs }) => isOurs);
}

function holds(check: () => boolean): boolean {
  try {
    return check();
  } catch {
    // Settings that cannot be read prove nothing. `straza doctor` names the file.
    return false;
  }
}

/** What the harness's settings vouch for, before any hook has run. */
export function installedAttestation(harness: HarnessName): Attestation {
  if (holds(() => !whyNotManaged(harness))) return "managed";
  const runsHooks = (scope: Scope): boolean => {
    const settings = SETTINGS[harness].open(scope);
    return allHooks(settings.hooks).some(isOurs) && settings.obstacles().length === 0;
  };
  return [USER, systemScope()].some((scope) => holds(() => runsHooks(scope))) ? "advisory" : "none";
}

/** Runs in the hook when a session starts, which is advisory at the least. */
export async function inspectInstall(harness: HarnessName, cwd: string): Promise<Inspection> {
  return {
    attestation: holds(() => !whyNotManaged(harness)) ? "managed" : "advisory",
    gatewayIsOurs: holds(() => gatewayIsOurs(harness, cwd)),
  };
}
