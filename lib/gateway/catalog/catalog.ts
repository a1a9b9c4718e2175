import { sha256 } from "@/lib/base/digest";
import { canonicalJson, type JsonObject, stringifyJson } from "@/lib/base/json";
import { isWithin, type Profile, STATELESS } from "../profile";
import type { Greeting } from "../upstream/handshake";

/** A tool exactly as a server described it. */
export interface Definition {
  name: string;
  digest: string;
  json: string;
}

/** What is known of one App. It never changes; the functions below return a new one. */
export interface Catalog {
  /** Its instructions reach a model just as a description does, so it is pinned along with the tools. */
  readonly greeting?: Greeting;
  /** The digest of the command or URL whose tools were accepted by publishing it. */
  readonly destination?: string;
  readonly definitions: Readonly<Record<string, Omit<Definition, "digest">>>;
  /** The digests that an admin accepted. */
  readonly accepted: readonly string[];
  /** The digests that the server last offered to each kind of client, in its own order. */
  readonly views: Readonly<Record<Profile, readonly string[]>>;
}

/** What one connection found. */
export interface Sighting {
  profile: Profile;
  greeting: Greeting;
  tools: readonly Definition[];
}

export const EMPTY_CATALOG: Catalog = { definitions: {}, accepted: [], views: {} };

export interface ToolList {
  /** The same for equal lists. */
  key: string;
  digests: readonly string[];
}

export const toolListOf = (digests: readonly string[]): ToolList => ({
  key: sha256(digests.join()),
  digests,
});

/** Of two tools with one name, the first counts. */
export function definitionsOf(listed: readonly JsonObject[]): Definition[] {
  const byName = new Map<string, Definition>();
  for (const tool of listed) {
    const { name } = tool;
    if (typeof name !== "string" || name === "" || byName.has(name)) continue;
    byName.set(name, { name, digest: sha256(canonicalJson(tool)), json: stringifyJson(tool) });
  }
  return [...byName.values()];
}

export const speaksStateless = (catalog: Catalog): boolean => STATELESS in catalog.views;
export const hasSessions = (catalog: Catalog): boolean =>
  Object.keys(catalog.views).some((profile) => profile !== STATELESS);
export const wasReached = (catalog: Catalog): boolean => Object.keys(catalog.views).length > 0;

/** Its tools are all missing, so that no call would start it and find them back. */
export const wentEmpty = ({ accepted, views }: Catalog): boolean =>
  accepted.length > 0 && Object.values(views).every(({ length }) => length === 0);

const byName = (catalog: Catalog, digests: readonly string[]): Map<string, string> =>
  new Map(digests.map((digest) => [catalog.definitions[digest]?.name ?? "", digest]));

/** What such a client was last offered, or else what each of its abilities brought by itself. */
export function viewOf(catalog: Catalog, profile: Profile): readonly string[] {
  const { views } = catalog;
  if (views[profile]) return views[profile];
  const [ablest = STATELESS] = Object.keys(views)
    .filter((known) => known !== STATELESS)
    .sort((a, b) => b.length - a.length);
  const fullest = views[ablest] ?? [];
  const lesser = Object.keys(views).filter((known) => isWithin(known, profile));
  if (lesser.length === 0) return fullest;
  const offered = byName(
    catalog,
    lesser.flatMap((known) => views[known] ?? []),
  );
  const names = new Set([...byName(catalog, fullest).keys(), ...offered.keys()]);
  return [...names].flatMap((name) => offered.get(name) ?? []);
}

function pruned(catalog: Catalog): Catalog {
  const used = new Set([...catalog.accepted, ...Object.values(catalog.views).flat()]);
  const definitions = Object.entries(catalog.definitions).filter(([digest]) => used.has(digest));
  return { ...catalog, definitions: Object.fromEntries(definitions) };
}

function withDefinitions(catalog: Catalog, tools: readonly Definition[]): Catalog {
  const added = Object.fromEntries(tools.map(({ digest, name, json }) => [digest, { name, json }]));
  return { ...catalog, definitions: { ...catalog.definitions, ...added } };
}

/** A catalog of these sightings alone. It accepts them, unless it keeps what an earlier one accepted. */
export function surveyed(sightings: readonly Sighting[], earlier?: Catalog): Catalog {
  const tools = sightings.flatMap((sighting) => sighting.tools);
  const views = sightings.map(({ profile, tools }) => [profile, tools.map(({ digest }) => digest)]);
  const [first] = sightings;
  return pruned({
    ...withDefinitions(earlier ?? EMPTY_CATALOG, tools),
    greeting: earlier ? pinnedGreeting(earlier, first?.greeting) : first?.greeting,
    accepted: earlier?.accepted ?? [...new Set(tools.map(({ digest }) => digest))],
    views: Object.fromEntries(views),
  });
}

/** A server's abilities are taken as they come, and its words only from an admin's publishing. */
function pinnedGreeting({ greeting }: Catalog, seen?: Greeting): Greeting | undefined {
  return seen ? { ...greeting, capabilities: seen.capabilities } : greeting;
}

/**
 * Notes what one connection offers, and accepts none of it. What changed for one kind of client is taken
 * to have changed for all. A `personal` server offers each user their own tools, so there a tool that one
 * user lacks is not gone.
 */
export function observed(
  previous: Catalog,
  { profile, greeting, tools }: Sighting,
  personal: boolean,
): Catalog {
  const catalog = withDefinitions(previous, tools);
  const before = byName(catalog, viewOf(catalog, profile));
  const now = new Map(tools.map(({ name, digest }) => [name, digest]));
  const changed = [...now].filter(([name, digest]) => before.get(name) !== digest);
  const removed = personal ? [] : [...before.keys()].filter((name) => !now.has(name));
  const follow = (digests: readonly string[]): string[] => {
    const view = new Map([...byName(catalog, digests), ...changed]);
    for (const name of removed) view.delete(name);
    return [...view.values()];
  };
  const others = Object.entries(catalog.views).map(([known, digests]) => [known, follow(digests)]);
  const own = personal ? follow([...before.values()]) : [...now.values()];
  return pruned({
    ...catalog,
    greeting: catalog.greeting ?? pinnedGreeting(catalog, greeting),
    views: { ...Object.fromEntries(others), [profile]: own },
  });
}

/** The definitions that are offered and not accepted. */
export function heldBack(catalog: Catalog): Definition[] {
  const accepted = new Set(catalog.accepted);
  return [...new Set(Object.values(catalog.views).flat())].flatMap((digest) => {
    const definition = catalog.definitions[digest];
    return definition && !accepted.has(digest) ? { ...definition, digest } : [];
  });
}

/** Accepts these definitions in place of the same tools' earlier ones, or for a `personal` server beside them. */
export function withAccepted(catalog: Catalog, digests: readonly string[], personal: boolean): Catalog {
  const replaced = byName(catalog, digests);
  const offered = new Set(Object.values(catalog.views).flat());
  const kept = catalog.accepted.filter(
    (digest) => personal || offered.has(digest) || !replaced.has(catalog.definitions[digest]?.name ?? ""),
  );
  return pruned({ ...catalog, accepted: [...new Set([...kept, ...digests])] });
}
