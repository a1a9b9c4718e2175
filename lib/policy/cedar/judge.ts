import { blockedByRule, cedarFailed } from "@/lib/answers/denials";
import type { Action } from "../action";
import { type Judge, NO_VERDICT, type Question, type Verdict } from "../judge";
import { resourceOf } from "../keys";
import { narrowTexts, plainText } from "../shell/text";
import { canBeRefused } from "../types";
import type { CedarBlock, CedarPolicy } from "./compile";
import { cedar } from "./engine";
import { requestOf } from "./request";

/** What one question to Cedar costs, next to reading one word. */
const CEDAR_STEPS = 500;

/** Cedar keeps parsed sets until the process ends, so they are shared by text across snapshots. */
const parsedSets = new Map<string, string>();

function preparse(texts: readonly string[]): string {
  const content = JSON.stringify(texts);
  let id = parsedSets.get(content);
  if (id === undefined) {
    id = String(parsedSets.size);
    const answer = cedar().preparsePolicySet(id, { staticPolicies: Object.fromEntries(texts.entries()) });
    if (answer.type === "failure") throw new Error(answer.errors[0]?.message);
    parsedSets.set(content, id);
  }
  return id;
}

/** Some of a block's policies, parsed as one set. */
interface Selection {
  id: string;
  policies: readonly CedarPolicy[];
}

export function compileCedarJudge(setName: string, block: CedarBlock): Judge {
  const byTool = new Map<string | undefined, CedarPolicy[]>();
  for (const policy of block.policies) byTool.set(policy.tool, [...(byTool.get(policy.tool) ?? []), policy]);
  const positions = new Map(block.policies.map((policy, position) => [policy, position]));
  const selections = new Map<string, Selection>();

  /** Cedar goes through every policy that it is given, so it gets only those whose scope could match. */
  function select(action: Action, question: Question): Selection | undefined {
    const { event, anyArguments } = question;
    const policies = [...(byTool.get(undefined) ?? []), ...(byTool.get(resourceOf(action, question)) ?? [])]
      .filter(({ actions, server, atBest }) => {
        const inScope = (actions?.includes(action.tool ?? "") ?? true) && (server ?? event.app) === event.app;
        return inScope && (!anyArguments || atBest !== undefined);
      })
      .sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
    if (policies.length === 0) return undefined;
    const key = `${anyArguments} ${policies.map((policy) => positions.get(policy))}`;
    const selection = selections.get(key) ?? {
      id: preparse(policies.map(({ text, atBest = text }) => (anyArguments ? atBest : text))),
      policies,
    };
    selections.set(key, selection);
    return selection;
  }

  function ask({ id, policies }: Selection, action: Action, question: Question, text?: string): Verdict[] {
    question.place.effort.spend(CEDAR_STEPS + 10 * policies.length);
    const answer = cedar().statefulIsAuthorized({
      preparsedPolicySetId: id,
      ...requestOf(action, question, text),
    });
    if (answer.type === "failure") throw new Error(answer.errors[0]?.message);
    const { reason, errors } = answer.response.diagnostics;
    const deciding = policies.filter((_, position) => reason.includes(String(position)));
    const refOf = (policy: CedarPolicy): Verdict["rule"] => ({ setName, ruleId: policy.id });

    const forbid = deciding.find(({ effect }) => effect === "forbid");
    if (forbid) {
      return [
        { effect: "deny", rule: refOf(forbid), reason: forbid.reason ?? blockedByRule(setName, forbid.id) },
      ];
    }
    const [error] = errors.toSorted((a, b) => Number(a.policyId) - Number(b.policyId));
    const failed = policies[Number(error?.policyId)];
    if (error && failed) {
      return [
        { effect: "deny", rule: refOf(failed), reason: cedarFailed(setName, failed.id, error.error.message) },
      ];
    }
    const plain = deciding.find(({ gate }) => !gate);
    return (plain ? [plain] : deciding).map((it) => ({
      effect: "allow",
      rule: refOf(it),
      grants: true,
      gate: it.gate,
    }));
  }

  const isCall = ({ event }: Question): boolean => canBeRefused(event.kind);

  function judge(action: Action, question: Question): readonly Verdict[] {
    const selection = action.kind === "call" && action.tool && isCall(question) && select(action, question);
    if (!selection) return NO_VERDICT;
    const { command } = action;
    if (!command) return ask(selection, action, question, action.tool === "shell.exec" ? "" : undefined);
    // As with rules, a permit sees the command as written, and a restriction also sees it as it runs.
    const [written] = narrowTexts(command);
    const verdicts = ask(selection, action, question, written);
    const plain = plainText(command);
    if (plain === written) return verdicts;
    const restrictions = ask(selection, action, question, plain).flatMap((verdict): Verdict[] => {
      if (verdict.effect === "deny") return [verdict];
      return verdict.gate ? [{ ...verdict, grants: false }] : [];
    });
    return [...verdicts, ...restrictions];
  }

  const seesShell = ({ actions, tool = "shell.exec", server }: CedarPolicy): boolean =>
    (actions?.includes("shell.exec") ?? true) && tool === "shell.exec" && server === undefined;

  return { judge, readsCommands: (question) => isCall(question) && block.policies.some(seesShell) };
}
