import { sha256 } from "@/lib/base/digest";

import { asHarnessSpells, MAX_NAME_LENGTH } from "@/lib/protocol/mcp/names";

const SUFFIX_LENGTH = 9;

/** What each of an App's names at `/mcp` begins with. */
export const stemOf = (app: string): string => `${app}__`.slice(0, MAX_NAME_LENGTH - SUFFIX_LENGTH);

function shortened(full: string): string {
  const kept = full.replace(/[^\w.-]/g, "_").slice(0, MAX_NAME_LENGTH - SUFFIX_LENGTH);
  return `${kept}_${sha256(full).slice(0, SUFFIX_LENGTH - 1)}`;
}

/**
 * Maps the names at `/mcp` to an App's own. Each is `<app>__<name>`, unless that is too long, has a
 * character that a model's API refuses, or would be spelled like another by a harness. Then it is cut and
 * ends in a digest of the whole, so it is the same on every replica and after every restart.
 */
export function gatewayNames(app: string, names: readonly string[]): Map<string, string> {
  const spellings = new Map<string, number>();
  for (const spelling of names.map(asHarnessSpells))
    spellings.set(spelling, (spellings.get(spelling) ?? 0) + 1);
  const isPlain = (name: string): boolean =>
    app.length + 2 + name.length <= MAX_NAME_LENGTH &&
    /^[\w.-]+$/.test(name) &&
    (spellings.get(asHarnessSpells(name)) === 1 || name === asHarnessSpells(name));

  const owners = new Map(names.filter(isPlain).map((name) => [`${app}__${name}`, name]));
  for (const name of names.filter((name) => !isPlain(name))) {
    let given = shortened(`${app}__${name}`);
    // Only a name chosen to look like another's shortened one gets here.
    for (let attempt = 2; owners.has(given); attempt++) given = shortened(`${app}__${name}_${attempt}`);
    owners.set(given, name);
  }
  return owners;
}

/** The other direction of `gatewayNames`. */
export function namesAtGateway(app: string, names: readonly string[]): Map<string, string> {
  return new Map([...gatewayNames(app, names)].map(([given, name]) => [name, given]));
}
