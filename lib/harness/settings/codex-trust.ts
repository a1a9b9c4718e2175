import { sha256 } from "@/lib/base/digest";
import { canonicalJson } from "@/lib/base/json";
import type { SettingsFile } from "./file";
import { allHooks, type FoundHook, isOurs } from "./hooks";

/**
 * Codex silently skips a person's hook unless `config.toml` holds the hook's hash under the hook's place.
 * Both are worked out as Codex does it, so that it need not be installed yet; a test compares them with its own.
 */
const STATE = ["hooks", "state"];

const snakeCase = (event: string): string => event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();

const keyOf = (hooks: SettingsFile, { event, at }: FoundHook): string =>
  [hooks.path, snakeCase(event), ...at].join(":");

function hashOf({ event, matcher, handler }: FoundHook): string {
  return `sha256:${sha256(canonicalJson({ event_name: snakeCase(event), matcher, hooks: [{ async: false, ...handler }] }))}`;
}

export function untrustedHooks(hooks: SettingsFile, config: SettingsFile): FoundHook[] {
  return allHooks(hooks).filter((hook) => {
    const state = config.table(...STATE, keyOf(hooks, hook));
    return isOurs(hook) && (state.trusted_hash !== hashOf(hook) || state.enabled === false);
  });
}

/** Trusts our hooks after the change. Other hooks that it moved keep the trust that they had, and gain none. */
export function keepingTrust(hooks: SettingsFile, config: SettingsFile, change: () => void): void {
  const before = allHooks(hooks);
  const othersStates = before
    .filter((hook) => !isOurs(hook))
    .map((hook) => config.table(...STATE)[keyOf(hooks, hook)]);
  change();
  const states = new Map<string, unknown>(before.map((hook) => [keyOf(hooks, hook), undefined]));
  for (const hook of allHooks(hooks)) {
    states.set(keyOf(hooks, hook), isOurs(hook) ? { trusted_hash: hashOf(hook) } : othersStates.shift());
  }
  for (const [key, state] of states) {
    if (state === undefined) config.remove([...STATE, key]);
    else config.set([...STATE, key], state);
  }
}
