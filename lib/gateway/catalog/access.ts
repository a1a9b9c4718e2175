import { LRUCache } from "lru-cache";
import type { AccessRow } from "@/lib/documents/kinds/role";
import type { Config } from "@/lib/live/config";
import type { Matcher } from "@/lib/policy/match/glob";
import { compilePatterns } from "@/lib/policy/match/pattern";

/** What a user's access rows reach of one App. A kind is absent when no row names any of it. */
interface Grant {
  tools?: Matcher;
  prompts?: Matcher;
  resources?: Matcher;
}

export type Access = ReadonlyMap<string, Grant>;

/** `file:///notes/*` must not reach `file:///notes/../etc`, however that is spelled. */
const CLIMBS = /(?:^|[/\\:=]|%2f|%5c)(?:\.|%2e){2}(?:$|[/\\?#\s]|%2f|%5c)|%25(?:25)*(?:2e|2f|5c)|\p{Cc}/iu;

function grantOf(rows: readonly AccessRow[]): Grant {
  const matcher = (kind: keyof Grant): Matcher | undefined => {
    const patterns = rows.flatMap((row) => row[kind]);
    return patterns.length > 0 ? compilePatterns(patterns) : undefined;
  };
  const resources = matcher("resources");
  const everything = rows.some((row) => row.resources.includes("*"));
  return {
    tools: matcher("tools"),
    prompts: matcher("prompts"),
    resources: resources && ((uri) => everything || (resources(uri) && !CLIMBS.test(uri))),
  };
}

function compile({ documents }: Pick<Config, "documents">, roles: readonly string[]): Access {
  const rows = roles.flatMap((role) => documents.Role.get(role)?.spec.access ?? []);
  const apps = [...new Set(rows.map(({ app }) => app))].filter((app) => documents.App.has(app)).sort();
  return new Map(apps.map((app) => [app, grantOf(rows.filter((row) => row.app === app))]));
}

const compiled = new WeakMap<object, LRUCache<string, Access>>();

/** The published Apps that these roles reach, in order of name. */
export function accessOf(config: Pick<Config, "documents">, roles: readonly string[]): Access {
  let byRoles = compiled.get(config);
  if (!byRoles) {
    byRoles = new LRUCache({ max: 2000 });
    compiled.set(config, byRoles);
  }
  const key = roles.join(" ");
  let access = byRoles.get(key);
  if (!access) {
    access = compile(config, roles);
    byRoles.set(key, access);
  }
  return access;
}

/** Whether an access row of these roles reaches a tool. */
export function grantsTool(
  config: Pick<Config, "documents">,
  roles: readonly string[],
  app: string,
  tool: string,
): boolean {
  return accessOf(config, roles).get(app)?.tools?.(tool) ?? false;
}
