import { type FieldName, type PatternList, sideOf } from "../match";
import { regexOf } from "../match/pattern";
import type { Condition, Rule } from "../policy-set";
import { canBeRefused, TOOLS, type Tool } from "../types";
import { type Remark, warning } from "./remark";
import { hasPatterns } from "./rule";

/** The tools whose events have something for each matcher to look at. */
const SEEN_IN: Record<FieldName, readonly Tool[]> = {
  command: ["shell.exec"],
  interpreters: ["shell.exec"],
  toolNames: ["mcp.call", "other"],
  paths: ["file.read", "file.write", "file.edit", "shell.exec", "mcp.call", "other"],
  urls: ["net.fetch", "shell.exec", "mcp.call", "other"],
};

/** What a set denies whatever the session and the arguments, and by which rule. */
type Shadows = ReadonlyMap<string, string>;

const toolsOf = (rule: Rule): readonly Tool[] => rule.tools ?? TOOLS;
const isBeforeTool = ({ events }: Rule): boolean => events?.includes("tool.pre") ?? true;

export function shadowsIn(rules: readonly Rule[]): Shadows {
  const shadows = new Map<string, string>();
  for (const rule of rules.filter((it) => isBeforeTool(it) && !it.apps && !it.when?.length)) {
    const lists = sideOf(rule, "deny");
    const deniesAll = rule.effect === "deny" && lists.length + sideOf(rule, "allow").length === 0;
    for (const tool of toolsOf(rule)) {
      if (deniesAll) shadows.set(tool, rule.id);
      for (const { name, patterns } of lists)
        for (const pattern of patterns) shadows.set(`${tool} ${name} ${pattern}`, rule.id);
    }
  }
  return shadows;
}

function* lintShadows(rule: Rule, shadows: Shadows): Generator<Remark> {
  const deniedBy = (suffix: string): string | undefined => {
    const ids = toolsOf(rule).map((tool) => shadows.get(tool + suffix));
    return isBeforeTool(rule) && ids.every(Boolean) ? ids[0] : undefined;
  };
  const lists = sideOf(rule, "allow");
  const blanket = rule.effect === "allow" || hasPatterns(lists) ? deniedBy("") : undefined;
  if (blanket)
    yield warning(
      `it can never allow anything: rule ${blanket} denies every call of its tools, and a deny always wins`,
    );
  for (const { name, key, patterns } of blanket ? [] : lists) {
    for (const [at, pattern] of patterns.entries()) {
      const denier = deniedBy(` ${name} ${pattern}`) ?? deniedBy(` ${name} ${name === "paths" ? "**" : "*"}`);
      if (denier)
        yield warning(
          `this pattern can never allow anything: rule ${denier} denies it, and a deny always wins`,
          name,
          key,
          at,
        );
      else if (name === "command" && !rule.mode && /^(?!re:)[^"']* (?:\||&&) /.test(pattern)) {
        yield warning(
          "this pattern can never allow anything: each command of a line is allowed on its own, so list them apart",
          name,
          key,
          at,
        );
      }
    }
  }
}

function contradicts(conditions: readonly Condition[]): boolean {
  const lowest = new Map<string, number>();
  const highest = new Map<string, number>();
  for (const { arg, equals, gt, gte, lt, lte } of conditions) {
    for (const bound of [equals, gt, gte])
      if (typeof bound === "number") lowest.set(arg, Math.max(bound, lowest.get(arg) ?? bound));
    for (const bound of [equals, lt, lte])
      if (typeof bound === "number") highest.set(arg, Math.min(bound, highest.get(arg) ?? bound));
  }
  return [...lowest].some(([arg, least]) => least > (highest.get(arg) ?? least));
}

/** Syntax that a pattern takes literally, though its author hardly meant it to. */
const MISREADINGS: readonly (readonly [RegExp, string])[] = [
  [
    /^[‘“]|[’”]$|(?:^| )[–—]\w|[\u200b-\u200f]/,
    "it has a typographic quote or dash, or an invisible character; retype it in plain text",
  ],
  [
    /(?<!\$)\{[^{}"' ]*,[^{}"' ]*\}|\[\w-\w\]/,
    "a glob knows only * and ?; list each alternative, or use re:",
  ],
  [/^\^|^(?:regex|regexp):/, "it is read as a glob; start a regular expression with re:"],
];

function* lintSpelling({ name, key, patterns }: PatternList): Generator<Remark> {
  for (const [at, pattern] of patterns.entries()) {
    const [, advice] =
      (regexOf(pattern) === undefined && MISREADINGS.find(([syntax]) => syntax.test(pattern))) || [];
    if (advice) yield warning(`this pattern may never match: ${advice}`, name, key, at);
  }
}

function* lintMatchers(rule: Rule): Generator<Remark> {
  const allowLists = sideOf(rule, "allow");
  for (const { name, key, patterns } of [...sideOf(rule, "deny"), ...allowLists]) {
    yield* lintSpelling({ name, key, patterns });
    if (patterns.length === 0)
      yield warning(
        "an empty list matches nothing, so it can never fire; add a pattern or remove it",
        name,
        key,
      );
    else if (!toolsOf(rule).some((tool) => SEEN_IN[name].includes(tool))) {
      yield warning(`${name} can never match for these tools; add ${SEEN_IN[name][0]} to tools`, name);
    }
    const prefixed =
      name === "toolNames"
        ? patterns.findIndex((it) => rule.apps?.some((app) => it.startsWith(`${app}__`)))
        : -1;
    if (prefixed !== -1)
      yield warning(
        "this can never match: toolNames takes the tool's own name, without <app>__",
        name,
        key,
        prefixed,
      );
  }
  if (
    allowLists.length > 1 &&
    !TOOLS.some((tool) => allowLists.every(({ name }) => SEEN_IN[name].includes(tool)))
  ) {
    yield warning(
      "it can never allow anything: all its allow lists must match one call, so split it into several rules",
    );
  }
}

/** Finds rules, and parts of rules, that can never fire. */
export function* lintReach(rule: Rule, shadows: Shadows): Generator<Remark> {
  const restricts = rule.effect === "deny" || rule.require || rule.mode || hasPatterns(sideOf(rule, "deny"));
  if (restricts && rule.events && !rule.events.some(canBeRefused)) {
    yield warning(
      "it can never stop anything: only tool.pre and permission.request can be refused",
      "events",
    );
  } else if ((rule.mode === "approve" || rule.mode === "confirm") && !isBeforeTool(rule)) {
    yield warning("it can never ask anyone: only tool.pre opens an approval", "events");
  }
  if (rule.apps && !toolsOf(rule).includes("mcp.call"))
    yield warning("it can never fire: only mcp.call has an app; add it to tools", "apps");
  if (contradicts(rule.when ?? []))
    yield warning("no number can meet all of these conditions, so they can never hold", "when");
  yield* lintMatchers(rule);
  yield* lintShadows(rule, shadows);
}
