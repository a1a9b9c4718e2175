import type { Entry, PolicyBundle } from "./bundle";
import { regexOf } from "./match/pattern";

/**
 * Some harnesses report the MCP tool `delete-repo` as `delete_repo`, which a rule for it would miss.
 * The policy's own words say what the name may have been.
 */

interface McpName {
  app: string;
  toolName: string;
}

const MOST_SPELLINGS = 64;

/** In a regular expression, a dot is a dot only when it is escaped. */
const literalsOf = (pattern: string): string =>
  regexOf(pattern)?.replace(/\\\.|\\\w|\./g, (sign) => (sign === "\\." ? "." : " ")) ?? pattern;

function namingTexts(entry: Entry): string[] {
  if ("cedar" in entry) return entry.cedar.policies.flatMap(({ text }) => text.match(/"[^"]*"/g) ?? []);
  const { apps = [], toolNames: { allow = [], deny = [] } = {} } = entry.rule;
  return [...apps, ...allow, ...deny].map(literalsOf);
}

/** The names and parts of names that have a dash or a dot, with spaces between them. */
export function punctuatedNames(entries: readonly Entry[]): string {
  const runs = entries.flatMap(namingTexts).flatMap((text) => text.match(/[\w.-]+/g) ?? []);
  return [...new Set(runs.filter((run) => /[.-]/.test(run)))].join(" ");
}

/** The other names that the policy knows, and that a harness which `spells` so would report as this one. */
export function otherSpellings(
  bundle: PolicyBundle,
  { app, toolName }: McpName,
  spells: (name: string) => string,
): McpName[] {
  const reported = `${app}__${toolName}`;
  const spellings = new Set([reported]);
  for (const run of bundle.punctuatedNames?.split(" ") ?? []) {
    const spelt = spells(run);
    if (spelt === run || !reported.includes(spelt)) continue;
    for (const spelling of [...spellings].slice(0, MOST_SPELLINGS))
      spellings.add(spelling.replaceAll(spelt, run));
  }
  spellings.delete(reported);
  return [...spellings].map((name) => ({
    app: name.slice(0, app.length),
    toolName: name.slice(-toolName.length),
  }));
}
