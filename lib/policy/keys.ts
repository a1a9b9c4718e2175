import type { Action } from "./action";
import type { CedarBlock } from "./cedar/compile";
import { END, type Probe } from "./key-index";
import { FIELDS, type PatternList, sideOf } from "./match";
import type { Scene } from "./match/field";
import { hasWildcard } from "./match/glob";
import { nameKey, toolNameOf } from "./match/names";
import { regexOf } from "./match/pattern";
import type { Rule } from "./policy-set";

// A key's first letter says what it is a key of. Matchers have their own; these are for what is left:
// `t` a tool, `a` an app and its tool, and `r` a Cedar resource.

/** Leads to the entries that look inside commands. */
export const READS_COMMANDS = "x";

const isLiteral = (pattern: string): boolean => !hasWildcard(pattern) && regexOf(pattern) === undefined;

/** The keys under which a rule is found by every action that it could have a verdict on. */
export function ruleKeys(rule: Rule): string[] {
  const apps = rule.apps?.every(isLiteral) ? rule.apps : undefined;
  const keysOf = ({ name, patterns }: PatternList): string[] =>
    name === "toolNames" && apps && apps.length <= 10
      ? apps.flatMap((app) => patterns.map((pattern) => `a${app}${END}${nameKey(pattern)}`))
      : patterns.flatMap(FIELDS[name].keys);
  const denyLists = sideOf(rule, "deny");
  const allowLists = sideOf(rule, "allow");
  if (denyLists.length + allowLists.length === 0) {
    return rule.apps?.map((app) => `a${nameKey(app)}`) ?? rule.tools?.map((tool) => `t${tool}`) ?? ["t"];
  }
  // Every allow list must match, so one of them is enough: the one whose vaguest key is the most exact.
  const exactness = (keys: string[]): number =>
    keys.reduce((least, key) => Math.min(least, key.length), 1000);
  const [allowKeys = []] = allowLists.map(keysOf).sort((a, b) => exactness(b) - exactness(a));
  return [...denyLists.flatMap(keysOf), ...allowKeys];
}

export function cedarKeys({ policies }: CedarBlock): string[] {
  return policies.flatMap(({ tool, server, actions }) => {
    if (tool !== undefined) return [`r${tool}${END}`];
    if (server !== undefined) return [`a${server}${END}`];
    return actions?.map((action) => `t${action}`) ?? ["t"];
  });
}

/** What an action is to Cedar: `<app>__<tool>` for an MCP call, else the kind of tool. */
export function resourceOf({ tool }: Action, { event }: Scene): string {
  return tool === "mcp.call" ? `${event.app ?? ""}__${event.toolName ?? ""}` : (tool ?? "");
}

const ALL_FIELDS = Object.values(FIELDS);

export function probeAction(action: Action, scene: Scene, probe: Probe): void {
  const { app } = scene.event;
  if (action.kind === "call") {
    probe.prefixesOf(`t${action.tool ?? ""}`);
    probe.prefixesOf(`r${resourceOf(action, scene)}${END}`);
    if (app !== undefined) probe.prefixesOf(`a${app}${END}${toolNameOf(action, scene) ?? ""}${END}`);
  }
  for (const field of ALL_FIELDS) field.probe(action, scene, probe);
}
