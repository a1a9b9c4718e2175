import type { Diagnostics } from "@cedar-policy/cedar-wasm/nodejs";
import { blockedByRule, cedarFailed } from "@/lib/answers/denials";
import type { Action } from "../action";
import { type Judge, NO_VERDICT, type Question, type Verdict } from "../judge";
import { resourceOf } from "../keys";
import { plainText, writtenText } from "../shell/text";
import { canBeRefused } from "../types";
import type { CedarBlock, CedarPolicy } from "./compile";
import { withCedar } from "./engine";
import { type Request, requestOf } from "./request";

/** What one question to Cedar costs, next to reading one word. */
const CEDAR_STEPS = 300;

/** The policies of a block whose scope could match a call. Cedar goes through every one that it is given. */
interface Selection {
  policies: readonly CedarPolicy[];
  /** Their texts, as JSON. */
  content: string;
}

function authorize({ content }: Selection, request: Request): Diagnostics {
  return withCedar(({ cedar, parsedSets }) => {
    const id = parsedSets.get(content) ?? String(parsedSets.size);
    const parsed = parsedSets.has(content)
      ? undefined
      : cedar.preparsePolicySet(id, { staticPolicies: { ...JSON.parse(content) } });
    if (parsed?.type === "failure") throw new Error(parsed.errors[0]?.message);
    parsedSets.set(content, id);
    const answer = cedar.statefulIsAuthorized({ preparsedPolicySetId: id, ...request });
    if (answer.type === "failure") throw new Error(answer.errors[0]?.message);
    return answer.response.diagnostics;
  });
}

function ask(
  setName: string,
  selection: Selection,
  action: Action,
  question: Question,
  text?: string,
): Verdict[] {
  const { policies } = selection;
  const refOf = ({ id }: CedarPolicy): Verdict["rule"] => ({ setName, ruleId: id });
  const failed = (policy: CedarPolicy, cause: string): Verdict[] => [
    { effect: "deny", rule: refOf(policy), reason: cedarFailed(setName, policy.id, cause) },
  ];
  question.place.effort.spend(CEDAR_STEPS + 10 * policies.length + (text?.length ?? 0) / 16);
  // Handing over the arguments costs as much as they are large, so it is done only if a policy may read them.
  const readsCall = policies.some(({ text, atBest }) => text !== atBest);
  const { request, hugeNumbers } = requestOf(action, question, text, readsCall);
  const compares = policies.find(({ text }) =>
    text.match(/\d{16,}/g)?.some((digits) => hugeNumbers.has(digits)),
  );
  if (compares) return failed(compares, "an argument is a number too large to compare exactly");

  const { reason, errors } = authorize(selection, request);
  const determined = new Set(reason.map(Number));
  const deciding = policies.filter((_, position) => determined.has(position));
  const forbid = deciding.find(({ effect }) => effect === "forbid");
  if (forbid)
    return [
      { effect: "deny", rule: refOf(forbid), reason: forbid.reason ?? blockedByRule(setName, forbid.id) },
    ];
  const [error] = errors.toSorted((a, b) => Number(a.policyId) - Number(b.policyId));
  const broken = policies[Number(error?.policyId)];
  if (error && broken) return failed(broken, error.error.message.slice(0, 200));
  const plain = deciding.find(({ gate }) => !gate);
  return (plain ? [plain] : deciding).map((it) => ({
    effect: "allow",
    rule: refOf(it),
    grants: true,
    gate: it.gate,
  }));
}

const seesShell = ({ actions, tool = "shell.exec", server }: CedarPolicy): boolean =>
  (actions?.includes("shell.exec") ?? true) && tool === "shell.exec" && server === undefined;

export function compileCedarJudge(setName: string, { policies }: CedarBlock): Judge {
  const tools = new Set(policies.map(({ tool }) => tool));
  const servers = new Set(policies.map(({ server }) => server));
  const selections = new Map<string, Selection>();

  function select(action: Action, question: Question): Selection {
    const { event, anyArguments } = question;
    // Names that no policy mentions are all alike, so that callers cannot grow the cache.
    const resource = resourceOf(action, question);
    const ownTool = tools.has(resource) ? resource : undefined;
    const ownServer = servers.has(event.app) ? event.app : undefined;
    const key = JSON.stringify([anyArguments, action.tool, ownTool, ownServer]);
    const known = selections.get(key);
    if (known) return known;
    const inScope = policies.filter(
      ({ actions, tool = ownTool, server = ownServer, atBest }) =>
        (actions?.includes(action.tool ?? "") ?? true) &&
        tool === ownTool &&
        server === ownServer &&
        (!anyArguments || atBest),
    );
    const selection = {
      policies: inScope,
      content: JSON.stringify(inScope.map((it) => (anyArguments ? it.atBest : it.text))),
    };
    selections.set(key, selection);
    return selection;
  }

  function verdictsOn(action: Action, question: Question): readonly Verdict[] {
    if (action.kind !== "call" || !action.tool || !canBeRefused(question.event.kind)) return NO_VERDICT;
    const selection = select(action, question);
    if (selection.policies.length === 0) return NO_VERDICT;
    const { command } = action;
    if (!command)
      return ask(setName, selection, action, question, action.tool === "shell.exec" ? "" : undefined);
    // As with rules, a permit sees the command as written, and a restriction also sees it as it runs.
    const written = writtenText(command);
    const verdicts = ask(setName, selection, action, question, written);
    const plain = plainText(command);
    if (plain === written) return verdicts;
    const restrictions = ask(setName, selection, action, question, plain).flatMap((verdict): Verdict[] => {
      if (verdict.effect === "deny") return [verdict];
      return verdict.gate ? [{ ...verdict, grants: false }] : [];
    });
    return [...verdicts, ...restrictions];
  }

  return { verdictsOn, readsCommands: ({ event }) => canBeRefused(event.kind) && policies.some(seesShell) };
}
