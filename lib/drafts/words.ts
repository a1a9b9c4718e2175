import { gateOf } from "@/lib/policy/gate";
import { type PatternList, sideOf } from "@/lib/policy/match";
import type { Condition, Rule, SubjectMatch } from "@/lib/policy/policy-set";
import { parseSelector } from "@/lib/policy/selectors";
import type { Gate, Tool } from "@/lib/policy/types";

const MOST_ITEMS = 4;

const TOOL_NOUNS: Record<Tool, string> = {
  "shell.exec": "shell commands",
  "file.read": "file reads",
  "file.write": "file writes",
  "file.edit": "file edits",
  "net.fetch": "web requests",
  "mcp.call": "MCP calls",
  "task.spawn": "new subagents",
  other: "calls of other tools",
};

const LIST_PHRASES: Record<PatternList["name"], string> = {
  command: "that match",
  paths: "of",
  toolNames: "to the tool",
  interpreters: "that start",
  urls: "to",
};

const COMPARISONS = {
  equals: "is",
  matches: "matches",
  gt: "is above",
  gte: "is at least",
  lt: "is below",
  lte: "is at most",
} as const;

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

/** "a, b or c". A long list is cut, and says so. */
export function listOf(items: readonly string[], joiner: "and" | "or" = "or"): string {
  const shown =
    items.length > MOST_ITEMS + 1
      ? [...items.slice(0, MOST_ITEMS), `${items.length - MOST_ITEMS} more`]
      : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} ${joiner} ${shown.at(-1)}` : shown.join();
}

export const quoted = (text: string): string => `“${text}”`;

export function spanOf(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? UNITS[3];
  return `${seconds / size} ${unit}${seconds === size ? "" : "s"}`;
}

function valueText(value: Condition["equals"]): string {
  if (typeof value === "string") return quoted(value);
  return typeof value === "object" && value !== null ? value.exact : String(value);
}

function conditionWords(condition: Condition): string {
  const tests = Object.entries(COMPARISONS).flatMap(([key, words]) => {
    const value = condition[key as keyof typeof COMPARISONS];
    return value === undefined ? [] : [`${words} ${valueText(value)}`];
  });
  if (condition.in) tests.push(`is ${listOf(condition.in.map(valueText))}`);
  if (condition.exists !== undefined) tests.push(condition.exists ? "is given" : "is missing");
  return `${condition.arg} ${tests.join(" and ")}`;
}

function callsWords(rule: Rule, lists: readonly PatternList[], joiner: "and" | "or"): string {
  const tools = rule.tools ?? (rule.apps ? ["mcp.call" as const] : rule.command && ["shell.exec" as const]);
  const otherEvents = rule.events?.filter((kind) => kind !== "tool.pre") ?? [];
  return [
    tools
      ? listOf(
          tools.map((tool) => TOOL_NOUNS[tool]),
          "and",
        )
      : "calls of any tool",
    lists
      .map(({ name, patterns }) => `${LIST_PHRASES[name]} ${listOf(patterns.map(quoted))}`)
      .join(` ${joiner} `),
    rule.apps && `on ${listOf(rule.apps)}`,
    otherEvents.length > 0 && `at ${listOf(rule.events ?? [], "and")}`,
    rule.when?.length && `when ${rule.when.map(conditionWords).join(" and ")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function selectorWords(text: string): string {
  const { kind, name = text } = parseSelector(text) ?? {};
  if (kind === "role") return name === "admin" ? "admins" : "editors";
  return kind === "group" ? `holders of ${name}` : `the user ${name}`;
}

export function decidersOf({ roles, approvers, sponsor }: Gate): string[] {
  const pool = [
    ...roles.map((role) => `holders of ${role}`),
    ...approvers.map(selectorWords),
    ...(sponsor ? ["the sponsor"] : []),
  ];
  return pool.length > 0 ? pool : ["the person behind the agent"];
}

function gateWords(gate: Gate): string {
  const who =
    gate.mode === "confirm" ? "The requester confirms" : `It goes to ${listOf(decidersOf(gate))}, to decide`;
  const quorum = gate.quorum > 1 ? `, and ${gate.quorum} must approve` : "";
  return `${who} within ${spanOf(gate.windowSeconds)}${gate.requirePasskey ? " with a passkey" : ""}${quorum}.`;
}

function allowWords(rule: Rule, calls: string): string | undefined {
  const gate = gateOf("", rule);
  if (gate) return `${gate.class === "ticket" ? "Opens a ticket for" : "Holds"} ${calls}. ${gateWords(gate)}`;
  if (rule.mode === "classify") return `Allows ${calls} if the classifier sees no hidden intent.`;
  if (rule.mode === "serverCheck") return `Allows ${calls} after asking the server, and never offline.`;
  return `Allows ${calls}${rule.waives ? `, without the approval that ${listOf(rule.waives)} asks for` : ""}.`;
}

/** A rule in plain words, for those who review policy and do not write it. */
export function describeRule(rule: Rule): string {
  const [denied, allowed] = [sideOf(rule, "deny"), sideOf(rule, "allow")];
  const bare = denied.length + allowed.length === 0;
  const denies = bare ? rule.effect === "deny" : denied.length > 0;
  const allows = bare ? !denies : allowed.length > 0;
  const { attestation, harness } = rule.require ?? {};
  const needs = [attestation && `${attestation} attestation`, harness && listOf(harness)].filter(Boolean);
  return [
    denies && `Denies ${callsWords(rule, denied, "or")}.`,
    allows && allowWords(rule, callsWords(rule, allowed, "and")),
    allows && needs.length > 0 && `Denies them to a session without ${needs.join(" and ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Whom a set applies to, such as "holders of dev who are autonomous". */
export function describeMatch({ roles, users, identity = {} }: SubjectMatch = {}): string {
  const traits = [identity.userType, identity.agencyMode].flatMap((values) =>
    values ? [listOf(values)] : [],
  );
  if (identity.swarmId) traits.push(`in the swarm ${listOf(identity.swarmId)}`);
  const holders = roles && `holders of ${listOf(roles)}`;
  const who = users ? [listOf(users, "and"), holders].filter(Boolean).join(", as ") : (holders ?? "everyone");
  return traits.length > 0 ? `${who}, if ${traits.join(" and ")}` : who;
}
