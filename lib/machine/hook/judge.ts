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
export function strictest(parts: readonly Judged[]): Judged {
  const [first] = parts;
  if (!first) throw new Error("the call has nothing to judge");
  const denied = parts.find(({ decision }) => decision.effect === "deny");
  if (denied || parts.length === 1) return denied ?? first;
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

export function judge(standing: Standing, kind: EventKind, action: Action): Judged {
  const event = eventFor(standing, kind, action);
  return { event, decision: decide(standing.policy, standing.claims.subject, event, localDisk) };
}

/** An MCP call is judged under each of the names that it may have and that a rule speaks of. */
export function judgeSpellings(
  standing: Standing,
  kind: EventKind,
  action: Action,
  { spells }: Harness,
): Judged[] {
  const { app, toolName } = action;
  const reported = judge(standing, kind, action);
  if (!spells || !app || !toolName) return [reported];
  const others = otherSpellings(standing.policy.bundle, { app, toolName }, spells);
  const ruled = [reported, ...others.map((name) => judge(standing, kind, { ...action, ...name }))].filter(
    ({ decision }) => decision.rule,
  );
  return ruled.length > 0 ? ruled : [reported];
}

/** Acts on a decision: asks the server if a rule says so, and spools the outcome before returning it. */
export async function settle(
  standing: Standing,
  judged: Judged,
  attempt: Attempt,
  source = "hook",
): Promise<Outcome> {
  const { event, decision } = judged;
  const { kind } = event;
  // What has happened already is recorded only if a rule asks for that.
  if (!canBeRefused(kind) && !decision.rule && !decision.observed) return decision;

  const outcome: Outcome =
    canBeRefused(kind) && decision.effect === "allow" && needsServer(decision)
      ? await askServer(standing, event, decision, attempt)
      : decision;
  spoolDecision(standing, judged, outcome, attempt, source);
  return outcome;
}
