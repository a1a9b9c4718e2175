import { blockedByRule, nobodyToConfirm, requirementNotMet } from "@/lib/answers/denials";
import type { Action } from "./action";
import { gateOf } from "./gate";
import { type Judge, NO_VERDICT, type Question, type Verdict } from "./judge";
import { FIELDS, type PatternList, sideOf } from "./match";
import { compilePatterns } from "./match/pattern";
import { unmetRequirement } from "./match/subject";
import { compileConditions } from "./match/when";
import type { Rule } from "./policy-set";
import type { Tool } from "./types";

interface List {
  restricts(action: Action, question: Question): boolean;
  grants(action: Action, question: Question): boolean;
}

function compileList({ name, patterns }: PatternList): List {
  const field = FIELDS[name];
  const compiled = patterns.map(field.compile);
  return {
    restricts: (action, question) => compiled.some((pattern) => pattern.restricts(action, question)),
    grants(action, question) {
      const count = field.itemCount?.(action) ?? 1;
      for (let item = 0; item < count; item++) {
        if (!compiled.some((pattern) => pattern.grants(action, question, item))) return false;
      }
      return count > 0;
    },
  };
}

export function looksAtCommands({ command, interpreters, mode }: Rule): boolean {
  return command !== undefined || interpreters !== undefined || mode === "classify";
}

export function compileRule(setName: string, rule: Rule): Judge {
  const ref = { setName, ruleId: rule.id };
  const { events = ["tool.pre"], tools, mode } = rule;
  const matchesApp = rule.apps && compilePatterns(rule.apps);
  const conditions = rule.when?.length ? compileConditions(rule.when) : undefined;
  const denyLists = sideOf(rule, "deny").map(compileList);
  const allowLists = sideOf(rule, "allow").map(compileList);
  const hasMatchers = denyLists.length + allowLists.length > 0;
  const gate = gateOf(setName, rule);
  const check = mode === "classify" || mode === "serverCheck" ? mode : undefined;
  const deny = (reason: string): Verdict[] => [{ effect: "deny", rule: ref, reason }];

  function applies(tool: Tool | undefined, { event: { kind, app } }: Question): boolean {
    return (
      (events.includes(kind) || (kind === "permission.request" && events.includes("tool.pre"))) &&
      (!tools || (tool !== undefined && tools.includes(tool))) &&
      (!matchesApp || (app !== undefined && matchesApp(app)))
    );
  }

  function judge(action: Action, question: Question): readonly Verdict[] {
    if (!applies(action.tool, question)) return NO_VERDICT;
    if ((action.kind === "operands" && !rule.paths) || (action.kind === "text" && !rule.command))
      return NO_VERDICT;
    const { subject, event, anyArguments } = question;
    const truth = !conditions || anyArguments ? "holds" : conditions(event.args);
    if (truth === "fails") return NO_VERDICT;
    // Some arguments escape a restriction that has conditions.
    const escapable = anyArguments && conditions !== undefined;

    const denied = hasMatchers
      ? denyLists.some((list) => list.restricts(action, question))
      : rule.effect === "deny";
    if (denied) return escapable ? NO_VERDICT : deny(rule.reason ?? blockedByRule(setName, rule.id));
    if (hasMatchers && allowLists.length === 0) return NO_VERDICT;

    const unmet = rule.require && unmetRequirement(rule.require, subject);
    const narrow = action.kind === "call" && allowLists.every((list) => list.grants(action, question));
    const restricting = mode !== undefined || unmet !== undefined;
    if (!narrow && !(restricting && allowLists.every((list) => list.restricts(action, question))))
      return NO_VERDICT;
    if (unmet)
      return escapable ? NO_VERDICT : deny(rule.reason ?? requirementNotMet(setName, rule.id, unmet));
    if (mode === "confirm" && subject.agencyMode === "autonomous") {
      return escapable ? NO_VERDICT : deny(nobodyToConfirm(setName, rule.id));
    }
    const grants = narrow && truth === "holds" && (hasMatchers || rule.effect === "allow");
    return grants || mode
      ? [{ effect: "allow", rule: ref, grants, gate, check, waives: rule.waives }]
      : NO_VERDICT;
  }

  return { judge, readsCommands: (question) => looksAtCommands(rule) && applies("shell.exec", question) };
}
