import { isObject, type JsonObject } from "@/lib/base/json";
import type { AppSpec } from "@/lib/documents/kinds/app";

/**
 * What a client can be asked, which a server may tailor its tools to. It is `STATELESS`, or for a client
 * with a session a letter for each of its abilities.
 */
export type Profile = string;

/**
 * Where each ability is among a client's capabilities. Profiles are stored, so a new letter goes last.
 * `sampling.context` and `tasks.list` are left out: at `/mcp` they would show one server another's work.
 */
const ABILITIES = {
  s: "sampling",
  t: "sampling.tools",
  e: "elicitation.form",
  u: "elicitation.url",
  m: "tasks.requests.sampling.createMessage",
  i: "tasks.requests.elicitation.create",
  k: "tasks.cancel",
  r: "roots",
};

const LETTERS = Object.keys(ABILITIES);

export const STATELESS: Profile = "2026";
export const NO_ABILITIES: Profile = "";
export const ALL_ABILITIES: Profile = LETTERS.join("");
/** The profiles that each have one ability, with any that it builds on. */
export const SINGLE_ABILITIES: readonly Profile[] = ["s", "st", "e", "u", "sm", "ei", "r"];
/** Matches any profile of a client with a session. */
export const PROFILE_PATTERN = LETTERS.map((letter) => `${letter}?`).join("");

export function profileOf(capabilities: unknown): Profile {
  const has = (path: string): boolean =>
    isObject(path.split(".").reduce((at, key) => (isObject(at) ? at[key] : undefined), capabilities));
  // An empty object means forms alone.
  const takesForms = has("elicitation") && !has(ABILITIES.u);
  return Object.entries(ABILITIES)
    .map(([letter, path]) => (has(path) || (letter === "e" && takesForms) ? letter : ""))
    .join("");
}

export function capabilitiesOf(profile: Profile): JsonObject {
  // The gateway passes on a change of roots whether or not the client announced that it would send one.
  const capabilities: JsonObject = hasRoots(profile) ? { roots: { listChanged: true } } : {};
  for (const [letter, path] of Object.entries(ABILITIES)) {
    if (!profile.includes(letter)) continue;
    let at = capabilities;
    for (const key of path.split(".")) {
      at[key] ??= {};
      at = at[key] as JsonObject;
    }
  }
  return capabilities;
}

/**
 * Those of a client's abilities that an App is told of. A server may widen its reach to a client's roots, so
 * they need an admin's word. A shared server speaks to everyone alike, so it must not count on tasks.
 */
export function abilitiesAt({ shared, roots }: AppSpec, client: Profile): Profile {
  if (shared) return client.replace(/[mikr]/g, "");
  return roots ? client : client.replace("r", "");
}

export const hasRoots = (profile: Profile): boolean => profile.includes("r");

export const isWithin = (lesser: Profile, greater: Profile): boolean =>
  [...lesser].every((letter) => greater.includes(letter));

/** Whether a client takes this request of a server. */
export function canBeAsked(profile: Profile, method: string): boolean {
  if (method === "sampling/createMessage") return profile.includes("s");
  return method === "elicitation/create" && /[eu]/.test(profile);
}
