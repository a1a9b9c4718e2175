import { GATED_IN_PARTS } from "@/lib/answers/session";
import { sha256 } from "@/lib/base/digest";
import { canonicalJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { homeDirectory, stateDirectory } from "@/lib/base/state-directory";
import type { Action, Harness } from "@/lib/harness/harness";
import { decide } from "@/lib/policy/decide";
import { localDisk } from "@/lib/policy/local-disk";
import { otherSpellings } from "@/lib/policy/spellings";
import {
  canBeRefused,
  type Decision,
  type EventKind,
  type Permit,
  type PolicyEvent,
} from "@/lib/policy/types";
import { decisionEntry, EFFECTS, type Outcome, ruleLabel } from "@/lib/protocol/audit-entry";
import type { Standing } from "../session/standing";
import { append } from "../spool/append";
import { askServer } from "./ask-server";
import type { Attempt } from "./attempt";

export interface Judged {
  event: PolicyEvent;
  decision: Decision;
}

const asksOf = (decision: Decision): string[] =>
  decision.effect === "allow"
    ? [...decision.gates.map(ruleLabel), ...(decision.serverCheck ? ["server"] : [])]
    : [];

/** The part of a call that stands for the whole: a denied one, or else one with every gate that any part has. */
function strictest(first: Judged, others: Judged[]): Judged {
  const parts = [first, ...others];
  const denied = parts.find(({ decision }) => decision.effect === "deny");
  if (denied || others.length === 0) return denied ?? first;
  const asks = new Set(parts.flatMap(({ decision }) => asksOf(decision)));
  const covering = parts.find(({ decision }) => new Set(asksOf(decision)).size === asks.size);
  if (!covering) return { ...first, decision: { effect: "deny", reason: GATED_IN_PARTS } };
  const observed = parts.flatMap(({ decision }) => decision.observed ?? []);
  return observed.length > 0 ? { ...covering, decision: { ...covering.decision, observed } } : covering;
}

/** A call that was refused for its size is still recorded, in part. */
function cutToSize(event: PolicyEvent): PolicyEvent {
  const { command, argv, paths, url } = event;
  const length = [command ?? "", url ?? "", ...(argv ?? []), ...(paths ?? [])].reduce(
    (sum, text) => sum + text.length,
    0,
  );
  if (length <= LIMITS.commandBytes) return event;
  const cut = (text: string): string => (text.length > 1000 ? `${text.slice(0, 1000)}…` : text);
  const few = (texts?: readonly string[]): string[] | undefined => texts?.slice(0, 100).map(cut);
  return {
    ...event,
    command: command && cut(command),
    url: url && cut(url),
    argv: few(argv),
    paths: few(paths),
  };
}

/** Puts a decision in the spool, and throws if it cannot. */
export function spoolDecision(
  standing: Standing,
  { event, decision }: Judged,
  outcome: Outcome,
  attempt: Attempt,
  source: string,
): void {
  const { machine, claims } = standing;
  // Keyed, since arguments can be guessed. It authenticates nothing, so it need not be an HMAC.
  const digest = sha256(`${machine.credential} ${canonicalJson(event.args ?? event.argv)}`);
  const entry = decisionEntry({ ...claims, event: cutToSize(event), decision, outcome, digest });
  // If the fallback hears another outcome than a killed daemon did, both are kept.
  const id = `${attempt.id.slice(0, -1)}${EFFECTS.indexOf(outcome.effect)}`;
  append(machine, { id, at: Date.now(), session: claims.session, decision: { ...entry, source } });
}

export function eventFor({ claims }: Standing, kind: EventKind, action: Action): PolicyEvent {
  return {
    ...action,
    kind,
    workspace: claims.workspace,
    home: homeDirectory(),
    stateDirectory: stateDirectory(),
  };
}

const needsServer = (permit: Permit): boolean => permit.gates.length > 0 || permit.serverCheck;

function judgeOne(standing: Standing, kind: EventKind, action: Action): Judged {
  const event = eventFor(standing, kind, action);
  return { event, decision: decide(standing.policy, standing.claims.subject, event, localDisk) };
}

/** An MCP call under each of the names that it may have and that a rule speaks of. Any other action stays as it is. */
export function asPolicySpells(
  standing: Standing,
  kind: EventKind,
  action: Action,
  { spells }: Harness,
): Action[] {
  const { app, toolName } = action;
  if (!spells || !app || !toolName) return [action];
  const others = otherSpellings(standing.policy.bundle, { app, toolName }, spells);
  if (others.length === 0) return [action];
  const ruled = [action, ...others.map((name) => ({ ...action, ...name }))].filter(
    (spelt) => judgeOne(standing, kind, spelt).decision.rule,
  );
  return ruled.length > 0 ? ruled : [action];
}

/** Decides a call on this machine, asks the server if a rule says so, and spools the outcome before returning it. */
export async function judge(
  standing: Standing,
  kind: EventKind,
  actions: Action[],
  attempt: Attempt,
  source = "hook",
): Promise<Outcome> {
  const others = actions.slice(1).map((action) => judgeOne(standing, kind, action));
  const judged = strictest(judgeOne(standing, kind, actions[0] ?? {}), others);
  const { event, decision } = judged;
  // What has happened already is recorded only if a rule asks for that.
  if (!canBeRefused(kind) && !decision.rule && !decision.observed) return decision;

  const outcome: Outcome =
    canBeRefused(kind) && decision.effect === "allow" && needsServer(decision)
      ? await askServer(standing, event, decision, attempt)
      : decision;
  spoolDecision(standing, judged, outcome, attempt, source);
  return outcome;
}
