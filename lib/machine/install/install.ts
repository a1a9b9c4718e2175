import { existsSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { hasCode, messageOf, Refusal } from "@/lib/base/errors";
import { isObject } from "@/lib/base/json";
import { SETTINGS } from "@/lib/harness/settings";
import type { SettingsFile } from "@/lib/harness/settings/file";
import { type HookGroup, setHooks } from "@/lib/harness/settings/hooks";
import type { OpenSettings, Scope } from "@/lib/harness/settings/settings";
import { valueAt } from "@/lib/harness/settings/syntax";
import { localDisk } from "@/lib/policy/local-disk";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import { listIfThere, readIfThere } from "../files";
import { MANAGED_PIN, type ManagedPin } from "../managed-pin";
import {
  launcherPath,
  supportedPlatform,
  type Target,
  wantedGateway,
  wantedHooks,
  wantedLauncher,
} from "./target";

/** A file's new text. Without one, the file goes. */
interface Change {
  path: string;
  text?: string;
  executable?: boolean;
}

const onDisk = (scope: Scope, path: string): string => (scope.managed ? join(scope.root, path) : path);

function write({ path, executable }: Change, text: string, scope: Scope): void {
  // A link, as into a repository of dotfiles, stays a link.
  const real = localDisk.realPath(path);
  const open = scope.managed ? 0o755 : 0o700;
  mkdirSync(dirname(real), { recursive: true, mode: open });
  const mode = executable ? open : existsSync(real) ? undefined : open & 0o666;
  writeFileAtomic.sync(real, text, { mode });
}

/** Returns the paths of the files that it changed. */
function apply(changes: Change[], scope: Scope): string[] {
  const isDone = ({ path, text, executable }: Change): boolean =>
    readIfThere(path) === text && !(executable && (lstatSync(path).mode & 0o100) === 0);
  // Every user must be able to read the system's files, whatever root's own mask is.
  const mask = process.umask(0o022);
  try {
    const needed = changes.filter((change) => !isDone(change));
    for (const change of needed) {
      if (change.text === undefined) rmSync(change.path);
      else write(change, change.text, scope);
    }
    return needed.map(({ path }) => path);
  } catch (error) {
    const next =
      scope.managed && hasCode(error, "EACCES") ? "Run the command as root" : "Correct that and try again";
    throw new Refusal("FORBIDDEN", `A file could not be written (${messageOf(error)}). ${next}.`);
  } finally {
    process.umask(mask);
  }
}

/** A file with nothing left in it goes, as an empty `managed-mcp.json` would forbid every server. */
function changesOf(files: SettingsFile[]): Change[] {
  return files.flatMap(({ path, text, changed }) => {
    if (!changed) return [];
    const isEmpty = /^(\{\})?$/.test(text.replace(/\s/g, "")) && !lstatSync(path).isSymbolicLink();
    return { path, text: isEmpty ? undefined : text };
  });
}

function changeHooks(settings: OpenSettings, wanted: Record<string, HookGroup>): void {
  const change = (): void => setHooks(settings.hooks, wanted);
  if (settings.aroundHookChange) settings.aroundHookChange(change);
  else change();
}

/** From any version or place, or written by hand. */
function startsGateway(entry: unknown): boolean {
  const words = [valueAt(entry, ["command"]), valueAt(entry, ["args"])].flat().map(String);
  return words.some((word, index) => /(^|\/)straza(\.cjs)?$/.test(word) && words[index + 1] === "mcp");
}

function addGateway({ servers: { file, at } }: OpenSettings, target: Target): void {
  const earlier =
    file.table(...at)[GATEWAY_SERVER] === undefined ? undefined : file.table(...at, GATEWAY_SERVER);
  if (earlier && !startsGateway(earlier)) {
    throw file.refusal(`it has another MCP server named "${GATEWAY_SERVER}", which is the gateway's name`);
  }
  const wanted = wantedGateway(target);
  if (!earlier) file.set([...at, GATEWAY_SERVER], wanted);
  // What the person has added to the entry stays.
  for (const [key, value] of Object.entries(wanted)) {
    const merged = isObject(value) ? { ...file.table(...at, GATEWAY_SERVER, key), ...value } : value;
    file.set([...at, GATEWAY_SERVER, key], merged);
  }
}

/** Writes the launcher, the hooks and the gateway's entry, and returns the files that changed. */
export function install(target: Target, pin?: ManagedPin): string[] {
  supportedPlatform();
  const { harness, scope } = target;
  const settings = SETTINGS[harness].open(scope);
  addGateway(settings, target);
  changeHooks(settings, wantedHooks(target));
  settings.hooks.dropByteOrderMark();
  // What a hook needs is in place before any settings name it.
  const pinned = pin ? [{ path: onDisk(scope, MANAGED_PIN), text: `${JSON.stringify(pin, null, 2)}\n` }] : [];
  const launcher = {
    path: onDisk(scope, launcherPath(target)),
    text: wantedLauncher(target),
    executable: true,
  };
  return apply([...pinned, launcher, ...changesOf(settings.files)], scope);
}

/** Takes out what `install` wrote, and returns the files that changed. It needs no server. */
export function uninstall(target: Target): string[] {
  const { harness, scope } = target;
  const settings = SETTINGS[harness].open(scope);
  const { file, at } = settings.servers;
  changeHooks(settings, {});
  if (startsGateway(file.get(...at, GATEWAY_SERVER))) file.remove([...at, GATEWAY_SERVER]);

  const launcher = onDisk(scope, launcherPath(target));
  const changed = apply([...changesOf(settings.files).reverse(), { path: launcher }], scope);
  const wasLast = scope.managed && listIfThere(dirname(launcher)).length === 0;
  return wasLast ? [...changed, ...apply([{ path: onDisk(scope, MANAGED_PIN) }], scope)] : changed;
}
