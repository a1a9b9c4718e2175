import { blockedByRule, nobodyToConfirm, requirementNotMet } from "@/lib/answers/denials";
import type { Action } from "./action";
import { gateOf } from "./gate";
import { type Judge, NO_VERDICT, type Question, type Verdict } from "./judge";
import { FIELDS, type PatternList, sideOf } from "./match";
import type { Field, Pattern } from "./match/field";
import type { Matcher } from "./match/glob";
import { compilePatterns } from "./match/pattern";
import { unmetRequirement } from "./match/subject";
import { compileConditions, type Truth } from "./match/when";
import type { Rule } from "./policy-set";
import type { Gate, RuleRef, Tool } from "./types";

/** One of a rule's lists of patterns. */
interface List {
  field: Field;
  patterns: readonly Pattern[];
}

function compileList({ name, patterns }: PatternList): List {
  return { field: FIELDS[name], patterns: patterns.map(FIELDS[name].compile) };
}

const restricts = (patterns: readonly Pattern[], action: Action, question: Question): boolean =>
  patterns.some((pattern) => pattern.restricts(action, question));

function grants({ field, patterns }: List, action: Action, question: Question): boolean {
  const count = field.itemCount?.(action) ?? 1;
  for (let item = 0; item < count; item++) {
    question.place.effort.spend(patterns.length);
    if (!patterns.some((pattern) => pattern.grants(action, question, item))) return false;
  }
  return count > 0;
}

export function looksAtCommands({ command, interpreters, mode }: Rule): boolean {
  return command !== undefined || interpreters !== undefined || mode === "classify";
}

export class RuleJudge implements Judge {
  readonly #ref: RuleRef;
  readonly #matchesApp: Matcher | undefined;
  readonly #conditions: ((args: unknown) => Truth) | undefined;
  readonly #hasMatchers: boolean;
  readonly #denyPatterns: readonly Pattern[];
  readonly #allowLists: readonly List[];
  readonly #gate: Gate | undefined;

  constructor(
    setName: string,
    private readonly rule: Rule,
  ) {
    this.#ref = { setName, ruleId: rule.id };
    this.#matchesApp = rule.apps && compilePatterns(rule.apps);
    this.#conditions = rule.when?.length ? compileConditions(rule.when) : undefined;
    this.#denyPatterns = sideOf(rule, "deny").flatMap((list) => compileList(list).patterns);
    this.#hasMatchers = sideOf(rule, "deny").length + sideOf(rule, "allow").length > 0;
    this.#allowLists = sideOf(rule, "allow").map(compileList);
    this.#gate = gateOf(setName, rule);
  }

  readsCommands(question: Question): boolean {
    return looksAtCommands(this.rule) && this.#applies("shell.exec", question);
  }

  verdictsOn(action: Action, question: Question): readonly Verdict[] {
    const { command, paths } = this.rule;
    const isSeen = action.kind === "call" || (action.kind === "text" ? command : paths) !== undefined;
    if (!isSeen || !this.#applies(action.tool, question)) return NO_VERDICT;
    const truth = question.anyArguments ? "holds" : (this.#conditions?.(question.event.args) ?? "holds");
    const verdict = truth === "fails" ? undefined : this.#verdict(action, question, truth);
    // A deny that has conditions lets some arguments through.
    const isEscaped = verdict?.effect === "deny" && question.anyArguments && this.#conditions;
    return verdict && !isEscaped ? [verdict] : NO_VERDICT;
  }

  #applies(tool: Tool | undefined, { event: { kind, app } }: Question): boolean {
    const { events = ["tool.pre"], tools } = this.rule;
    return (
      (events.includes(kind) || (kind === "permission.request" && events.includes("tool.pre"))) &&
      (!tools || (tool !== undefined && tools.includes(tool))) &&
      (!this.#matchesApp || (app !== undefined && this.#matchesApp(app)))
    );
  }

  #verdict(action: Action, question: Question, truth: Truth): Verdict | undefined {
    const { effect, mode, reason, require, waives } = this.rule;
    const { subject } = question;
    const rule = this.#ref;
    const { setName, ruleId } = rule;
    const allowLists = this.#allowLists;
    const hasMatchers = this.#hasMatchers;
    if (hasMatchers ? restricts(this.#denyPatterns, action, question) : effect === "deny") {
      return { effect: "deny", rule, reason: reason ?? blockedByRule(setName, ruleId) };
    }
    if (hasMatchers && allowLists.length === 0) return undefined;

    const unmet = require && unmetRequirement(require, subject);
    const narrowly = action.kind === "call" && allowLists.every((list) => grants(list, action, question));
    // A gate or a requirement restricts, so it also holds for whatever its patterns match broadly.
    const matches =
      narrowly || ((mode || unmet) && allowLists.every((list) => restricts(list.patterns, action, question)));
    if (!matches) return undefined;
    if (unmet) return { effect: "deny", rule, reason: reason ?? requirementNotMet(setName, ruleId, unmet) };
    if (mode === "confirm" && subject.agencyMode === "autonomous") {
      return { effect: "deny", rule, reason: nobodyToConfirm(setName, ruleId) };
    }
    const granted = narrowly && truth === "holds" && (hasMatchers || effect === "allow");
    const check = mode === "classify" || mode === "serverCheck" ? mode : undefined;
    return granted || mode
      ? { effect: "allow", rule, grants: granted, gate: this.#gate, check, waives }
      : undefined;
  }
}
