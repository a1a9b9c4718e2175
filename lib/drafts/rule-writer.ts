import { Document, isMap, isNode, isScalar, isSeq, parseAllDocuments, visit, type YAMLSeq } from "yaml";
import { Refusal } from "@/lib/base/errors";
import type { Rule } from "@/lib/policy/policy-set";
import type { Tool } from "@/lib/policy/types";
import type { Effect } from "@/lib/protocol/audit-entry";

// The editor runs this in the browser, so it imports nothing of the engine.

/** Long enough for a person to notice, and short enough that the agent's work is still fresh. */
const HOLD_SECONDS = 300;
const YAML_STYLE = { lineWidth: 0, flowCollectionPadding: false };

/** A common rule, as a form or a recorded call describes it. */
export interface RuleWish {
  id: string;
  effect: Effect;
  tools: Tool[];
  /** Commands, paths, URLs or tool names, according to the tools. */
  patterns: string[];
  app?: string;
  /** Who decides a hold. Without any, the person behind the agent. */
  deciders?: Pick<NonNullable<Rule["approve"]>, "roles" | "approvers">;
  reason?: string;
}

function matcherOf({ tools: [tool], effect, patterns }: RuleWish): Partial<Rule> {
  if (patterns.length === 0) return {};
  if (tool === "shell.exec")
    return { command: effect === "deny" ? { denyPatterns: patterns } : { allowPatterns: patterns } };
  const side = effect === "deny" ? { deny: patterns } : { allow: patterns };
  if (tool === "net.fetch") return { urls: side };
  return tool?.startsWith("file.") ? { paths: side } : { toolNames: side };
}

export function ruleOf(wish: RuleWish): Rule {
  const { id, effect, tools, app, deciders, reason } = wish;
  const approve = { ...deciders, timeoutSeconds: HOLD_SECONDS, waitSeconds: HOLD_SECONDS };
  return {
    id,
    tools,
    apps: app === undefined ? undefined : [app],
    ...matcherOf(wish),
    effect: effect === "deny" ? "deny" : "allow",
    ...(effect === "hold" && { mode: "approve", approve }),
    reason,
  };
}

/** An id made of these words that is not yet taken. */
export function freshId(words: string, taken: readonly string[]): string {
  const stem = (words.toLowerCase().match(/[a-z0-9]+/g) ?? ["rule"]).slice(0, 5).join("-").slice(0, 50);
  let id = stem;
  for (let number = 2; taken.includes(id); number++) id = `${stem}-${number}`;
  return id;
}

/** YAML in the style of the examples: short lists stay on one line. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && list.items.join().length < 60;
    },
  });
  return document.toString(YAML_STYLE);
}

/** Splices the rule in after the last one, so that not a byte of the rest changes. */
function appended(text: string, rules: YAMLSeq, rule: Rule): string {
  const [start = 0] = rules.range ?? [];
  const indent = " ".repeat(start - text.lastIndexOf("\n", start - 1) - 1);
  const last = rules.items.at(-1);
  const valueEnd = text.slice(0, (isMap(last) ? last.range : rules.range)?.[1]).trimEnd().length;
  const lineEnd = text.indexOf("\n", valueEnd);
  const end = lineEnd === -1 ? text.length : lineEnd;
  const item = toYaml([rule]).trimEnd().replace(/^/gm, indent);
  return `${text.slice(0, end)}\n\n${item}${text.slice(end) || "\n"}`;
}

function findSet(text: string, name: string): Document.Parsed | undefined {
  return parseAllDocuments(text, { intAsBigInt: true }).find(
    (document) => document.get("kind") === "PolicySet" && document.getIn(["metadata", "name"]) === name,
  );
}

/** The line on which a rule starts. For a Cedar policy, that of its block. */
export function lineOfRule(text: string, setName: string, id: string): number {
  const set = findSet(text, setName);
  const rules = set?.getIn(["spec", "rules"]);
  const rule = isSeq(rules) ? rules.items.find((item) => isMap(item) && item.get("id") === id) : undefined;
  const node = rule ?? set?.getIn(["spec", "cedar"], true);
  return text.slice(0, isNode(node) ? node.range?.[0] : 0).split("\n").length;
}

/** The text with a rule added to one of its PolicySets. Comments stay where they are. */
export function addRule(text: string, setName: string, rule: Rule): string {
  const set = findSet(text, setName);
  if (!set || set.errors.length > 0) {
    throw new Refusal("BAD_REQUEST", `The YAML of ${setName} cannot be read. Fix its errors first.`);
  }
  const rules = set.getIn(["spec", "rules"]);
  if (isSeq(rules) && !rules.flow) return appended(text, rules, rule);

  // A list in brackets, or none yet: this one document is written anew.
  const added = parseAllDocuments(toYaml(rule))[0]?.contents;
  if (!isMap(set.get("spec"))) set.set("spec", set.createNode({}));
  if (isSeq(rules)) Object.assign(rules, { flow: false }).add(added);
  else set.setIn(["spec", "rules"], set.createNode([added]));
  // Whatever stands above the first key stays in the text, so it must not be written again.
  const { contents, range } = set;
  const firstKey = isMap(contents) ? contents.items[0]?.key : undefined;
  for (const node of [contents, firstKey])
    if (isNode(node)) Object.assign(node, { commentBefore: null, spaceBefore: false });
  const rewritten = Object.assign(new Document(), { contents, comment: set.comment }).toString(YAML_STYLE);
  return text.slice(0, contents?.range[0]) + rewritten + text.slice(range[2]);
}
