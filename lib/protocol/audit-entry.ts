import { maskArgv } from "@/lib/masking/argv";
import { maskSecrets } from "@/lib/masking/mask";
import type { Decision, PolicyEvent, RuleRef, Subject } from "@/lib/policy/types";

export const EFFECTS = ["allow", "deny", "hold"] as const;
export type Effect = (typeof EFFECTS)[number];

export type ArgumentPrivacy = "masked" | "onMachine";

/** Something that happened, before it has a place in a chain. Nothing in it may be a secret. */
export interface AuditEntry {
  /** Given by whoever may have to send the entry again. */
  id?: string;
  /** Milliseconds since 1970. Now, by default. */
  at?: number;
  /** `decision`, or a thing and what happened to it, such as `user.created`. */
  kind: string;
  /** Who acted. */
  user?: string;
  session?: string;
  machine?: string;
  /** Through what: `hook`, `gateway`, `console`, `strazactl` and so on. */
  source?: string;
  /** The class of tool, such as `shell.exec`. */
  tool?: string;
  /** What was acted on, by name only. Anything that may need erasing belongs in `details`. */
  target?: string;
  effect?: Effect;
  /** `<set>/<rule>`. */
  rule?: string;
  /** The approval request. */
  ref?: string;
  details?: object;
}

/** The `details` of a decision: enough to judge it again, unless `event` lacks what a rule reads. */
export interface DecisionDetails {
  subject: Subject;
  /** Masked, and never with `args`. Under `onMachine` it names the tool and nothing else. */
  event: PolicyEvent;
  reason?: string;
  observed?: Decision["observed"];
  /** A keyed digest of the tool's whole input. */
  digest?: string;
}

export const ruleLabel = ({ setName, ruleId }: RuleRef): string => `${setName}/${ruleId}`;

/** What a call acts on, without any of its arguments. */
export function targetOf({ app, toolName, tool, kind }: PolicyEvent): string {
  return app ? `${app}__${toolName}` : (toolName ?? tool ?? kind);
}

function keptOf(event: PolicyEvent, privacy: ArgumentPrivacy): PolicyEvent {
  const { kind, tool, app, toolName, granted } = event;
  if (privacy === "onMachine") return { kind, tool, app, toolName, granted };
  // Named one by one, since a spread that adds keys is slow enough to show at the gateway.
  const { workspace, cwd, home, stateDirectory } = event;
  return {
    kind,
    tool,
    app,
    toolName,
    granted,
    workspace,
    cwd,
    home,
    stateDirectory,
    command: event.command && maskSecrets(event.command),
    argv: event.argv && maskArgv(event.argv),
    paths: event.paths?.map(maskSecrets),
    realPaths: event.realPaths?.map(maskSecrets),
    url: event.url && maskSecrets(event.url),
  };
}

/** How a call ended: by policy alone, or after an approval was asked for. */
export interface Outcome {
  effect: Effect;
  reason?: string;
  ref?: string;
}

export interface DecidedCall {
  subject: Subject;
  event: PolicyEvent;
  decision: Decision;
  /** Defaults to the decision itself. */
  outcome?: Outcome;
  privacy: ArgumentPrivacy;
  digest?: string;
}

/** The one shape in which hooks and the gateway record a decision. */
export function decisionEntry({
  subject,
  event,
  decision,
  outcome,
  privacy,
  digest,
}: DecidedCall): AuditEntry {
  const { effect, reason, ref }: Outcome = outcome ?? decision;
  const details: DecisionDetails = {
    subject,
    event: keptOf(event, privacy),
    reason: reason && maskSecrets(reason),
    observed: decision.observed,
    digest,
  };
  const rule = decision.rule && ruleLabel(decision.rule);
  return {
    kind: "decision",
    user: subject.user,
    tool: event.tool,
    target: targetOf(event),
    effect,
    rule,
    ref,
    details,
  };
}
