import type { Action } from "./action";
import type { CedarBlock } from "./cedar/compile";
import { END, type Key, type KeyIndex, Probe } from "./key-index";
import { FIELDS, type PatternList, sideOf } from "./match";
import type { Scene } from "./match/field";
import { nameKey, toolNameOf } from "./match/names";
import { isLiteral } from "./match/pattern";
import type { Rule } from "./policy-set";

/** Past this many apps, keying a tool's name under each would cost more than it saves. */
const MOST_APPS = 10;

const toolKeys = (tools: readonly string[] = [""]): Key[] => tools.map((tool) => ["tool", tool]);

/** The keys under which a rule is found by every action that it could have a verdict on. */
export function ruleKeys(rule: Rule): Key[] {
  const apps = rule.apps?.every(isLiteral) && rule.apps.length <= MOST_APPS ? rule.apps : undefined;
  const keysOf = ({ name, patterns }: PatternList): Key[] =>
    name === "toolNames" && apps
      ? apps.flatMap((app) => patterns.map((pattern): Key => ["app", app + END + nameKey(pattern)]))
      : patterns.flatMap(FIELDS[name].keys);
  const denyLists = sideOf(rule, "deny");
  const allowLists = sideOf(rule, "allow");
  if (denyLists.length + allowLists.length === 0) {
    return rule.apps?.map((app) => ["app", nameKey(app)]) ?? toolKeys(rule.tools);
  }
  // Every allow list must match, so one of them is enough: the one whose vaguest key is the most exact.
  const exactness = (keys: Key[]): number =>
    keys.reduce((least, [, text]) => Math.min(least, text.length), 1000);
  const [allowKeys = []] = allowLists.map(keysOf).sort((a, b) => exactness(b) - exactness(a));
  return [...denyLists.flatMap(keysOf), ...allowKeys];
}

export function cedarKeys({ policies }: CedarBlock): Key[] {
  return policies.flatMap(({ tool, server, actions }): Key[] => {
    if (tool !== undefined) return [["resource", tool + END]];
    return server === undefined ? toolKeys(actions) : [["app", server + END]];
  });
}

/** What an action is to Cedar: `<app>__<tool>` for an MCP call, else the kind of tool. */
export function resourceOf({ tool }: Action, { event }: Scene): string {
  return tool === "mcp.call" ? `${event.app ?? ""}__${event.toolName ?? ""}` : (tool ?? "");
}

const ALL_FIELDS = Object.values(FIELDS);

/** The positions of the entries that could have a verdict on an action. */
export function candidatesIn(index: KeyIndex, action: Action, scene: Scene): readonly number[] {
  const probe = new Probe(index);
  const { app } = scene.event;
  if (action.kind === "call") {
    probe.prefixesOf("tool", action.tool ?? "");
    probe.prefixesOf("resource", resourceOf(action, scene) + END);
    if (app !== undefined) probe.prefixesOf("app", app + END + (toolNameOf(action, scene) ?? "") + END);
  }
  for (const field of ALL_FIELDS) field.probe(action, scene, probe);
  return probe.positions();
}
