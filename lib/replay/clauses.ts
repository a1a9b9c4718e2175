import { type CedarPolicy, compileCedar } from "@/lib/policy/cedar/compile";
import { type FieldName, type PatternList, sideOf } from "@/lib/policy/match";
import type { PolicySet, Rule } from "@/lib/policy/policy-set";
import { TOOLS, type Tool } from "@/lib/policy/types";
import type { Gap } from "./call";

/** A rule or one Cedar policy. */
export interface Clause {
  set: PolicySet;
  /** Equal for two clauses that do the same to the same people. */
  identity: string;
  /** It reads something that such a record lacks. */
  isBlind(gap: Gap): boolean;
  /** A deny rule that fires on every such record that the clause could fire on. */
  reach(gap: Gap): Rule;
  source: Rule | CedarPolicy;
}

const FIELD_TOOLS: Record<FieldName, readonly Tool[]> = {
  command: ["shell.exec"],
  interpreters: ["shell.exec"],
  paths: ["shell.exec", "file.read", "file.write", "file.edit"],
  urls: ["shell.exec", "net.fetch"],
  toolNames: ["mcp.call", "other"],
};

/** A clause that never fires still holds its position, and still makes an unparsable line a deny. */
const mutedRule = (rule: Rule): Rule => ({
  ...rule,
  when: [true, false].map((exists) => ({ arg: "any", exists })),
});

function mutedCedar({ actions }: CedarPolicy): string {
  const scope = actions ? ` in [${actions.map((action) => `Action::${JSON.stringify(action)}`)}]` : "";
  return `permit (principal, action${scope}, resource) when { false };`;
}

const listsOf = (rule: Rule): PatternList[] => [...sideOf(rule, "deny"), ...sideOf(rule, "allow")];
const readsInput = (rule: Rule): boolean =>
  rule.mode === "classify" || listsOf(rule).some(({ name }) => name !== "toolNames");

function reachOfRule(rule: Rule, gap: Gap): Rule {
  const { id, events, tools, apps } = rule;
  const lists = listsOf(rule);
  if (lists.length === 0) return { id, events, tools, apps, effect: "deny" };
  if (gap === "input" && readsInput(rule)) {
    // A shell line's redirections and operands count as file events.
    const applies = (tool: Tool): boolean =>
      !tools || tools.includes(tool) || (tool === "shell.exec" && !!rule.paths);
    return {
      id,
      events,
      apps,
      tools: lists.flatMap(({ name }) => FIELD_TOOLS[name]).filter(applies),
      effect: "deny",
    };
  }
  const reach: Rule = { id, events, tools, apps };
  for (const { name } of lists) {
    const patterns = lists.flatMap((list) => (list.name === name ? list.patterns : []));
    reach[name] = name === "command" ? { denyPatterns: patterns } : { deny: patterns };
  }
  return reach;
}

function reachOfCedar({ id, actions, server, tool }: CedarPolicy): Rule {
  const [, app = server, toolName] = /^(.+?)__(.+)$/.exec(tool ?? "") ?? [];
  return {
    id,
    tools: actions && TOOLS.filter((known) => actions.includes(known)),
    apps: app === undefined ? undefined : [app],
    ...(toolName === undefined ? { effect: "deny" } : { toolNames: { deny: [toolName] } }),
  };
}

export function clausesOf(set: PolicySet): Clause[] {
  const { match, enforcement, rules = [], cedar } = set.spec;
  if (enforcement === "observe") return [];
  const identify = (what: Rule | string): string => JSON.stringify([set.metadata.name, match, what]);
  const policies = cedar === undefined ? [] : compileCedar(set.metadata.name, cedar).policies;
  return [
    ...rules.map(
      (rule): Clause => ({
        set,
        source: rule,
        identity: identify({ ...rule, description: undefined, reason: undefined }),
        isBlind: (gap) => Boolean(rule.when?.length) || (gap === "input" && readsInput(rule)),
        reach: (gap) => reachOfRule(rule, gap),
      }),
    ),
    ...policies.map(
      (policy): Clause => ({
        set,
        source: policy,
        identity: identify(policy.text),
        isBlind: (gap) => gap === "input" || /\bargs\b/.test(policy.text),
        reach: () => reachOfCedar(policy),
      }),
    ),
  ];
}

function bySet(clauses: readonly Clause[]): [PolicySet, Clause[]][] {
  const groups = new Map<PolicySet, Clause[]>(clauses.map(({ set }) => [set, []]));
  for (const clause of clauses) groups.get(clause.set)?.push(clause);
  return [...groups];
}

/** The sets without what such a record cannot answer. */
export function sightedSets(clauses: readonly Clause[], gap: Gap): PolicySet[] {
  return bySet(clauses).map(([{ metadata, spec }, own]) => {
    const rules = own.flatMap(({ source, isBlind }) =>
      "text" in source ? [] : [isBlind(gap) ? mutedRule(source) : source],
    );
    const cedar = own.flatMap(({ source, isBlind }) =>
      "text" in source ? [isBlind(gap) ? mutedCedar(source) : source.text] : [],
    );
    return { metadata, spec: { ...spec, rules, cedar: cedar.join("\n") || undefined } };
  });
}

/** Sets that deny whatever one of the clauses could fire on. */
export function reachSets(clauses: readonly Clause[], gap: Gap): PolicySet[] {
  return bySet(clauses).map(([{ metadata, spec }, own]) => ({
    metadata,
    spec: { match: spec.match, rules: own.map(({ reach }) => reach(gap)) },
  }));
}
