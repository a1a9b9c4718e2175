import { couldNotAudit } from "@/lib/answers/gateway";
import { newId } from "@/lib/base/id";
import { canonicalJson, type JsonObject } from "@/lib/base/json";
import { targetOf } from "@/lib/documents/kinds/app";
import type { Config } from "@/lib/live/config";
import { decide } from "@/lib/policy/decide";
import type { Decision, PolicyEvent, Subject } from "@/lib/policy/types";
import { decisionEntry, type Outcome } from "@/lib/protocol/audit-entry";
import { GATEWAY_SERVER } from "@/lib/protocol/mcp/names";
import type { Agent } from "@/lib/sessions/standing";
import { grantsTool } from "../catalog/access";
import { findTool } from "../catalog/visible";
import type { Parts, Viewpoint } from "../parts";
import { ALL_ABILITIES } from "../profile";

import { type Ending, passingRefusal, type ToolCall } from "./tool-call";

/** Why the gateway refused a call that policy alone might have allowed. */
export type Obstacle = "unknown tool" | "ambiguous" | "rate limit" | "unavailable" | "cancelled" | "changed";

interface Reach {
  granted: boolean;
  appTarget?: string;
}

/** Whether an access row reaches an App's tool, and where a call of it would go. */
export function reachOf(config: Config, { roles }: Subject, name: string, tool: string): Reach {
  const app = config.documents.App.get(name);
  return { granted: grantsTool(config, roles, name, tool), appTarget: app && targetOf(app) };
}

/** One call on its way through policy, approval and the audit. */
export class Governed {
  readonly event: PolicyEvent;
  readonly decision: Decision;
  /** Keyed, since arguments can be guessed. */
  readonly digest: string;

  constructor(
    private readonly parts: Parts,
    private readonly call: ToolCall,
    { app, toolName, granted }: { app?: string; toolName: string; granted: boolean },
  ) {
    const { args = {}, state, agent } = call;
    this.event = { kind: "tool.pre", tool: "mcp.call", app, toolName, granted, args };
    this.decision = decide(state.config.policy, agent.subject, this.event);
    this.digest = parts.core.vault.digest(canonicalJson(args));
  }

  get isGated(): boolean {
    return this.decision.effect === "allow" && this.decision.gates.length > 0;
  }

  /** Waits for a person. `allow` means that one approval is now used up. */
  async gate(): Promise<Outcome> {
    const { id = newId(), agent, state, app, caller, maxWaitSeconds } = this.call;
    const { event } = this;
    const reach = (config: Config, { subject }: Agent): Reach =>
      event.app === GATEWAY_SERVER
        ? { granted: event.granted === true }
        : reachOf(config, subject, event.app ?? "", event.toolName ?? "");
    let release: (() => void) | undefined;
    const outcome = await this.parts.approvals.gate({
      id,
      agent,
      event,
      input: event.args,
      via: "gateway",
      appTarget: reach(state.config, agent).appTarget,
      reach,
      maxWaitSeconds,
      listsAwaitTool: app === undefined,
      signal: caller.signal,
      onWait(ref) {
        release = caller.hold(ref);
      },
    });
    release?.();
    return outcome;
  }

  /** Says whether the record is durable. Nothing may run otherwise. */
  async record(outcome?: Outcome, obstacle?: Obstacle): Promise<boolean> {
    const { core } = this.parts;
    const { agent, source } = this.call;
    const { event, decision, digest } = this;
    const privacy = core.settings.privacy.arguments;
    const entry = decisionEntry({ subject: agent.subject, event, decision, outcome, privacy, digest });
    entry.session = agent.session;
    entry.machine = agent.machine;
    entry.source = source;
    if (obstacle) entry.details = { ...entry.details, obstacle };
    try {
      await core.audit.record(entry);
      return true;
    } catch (err) {
      core.log.error({ err }, "A gateway call could not be recorded, so it was denied");
      return false;
    }
  }

  /** Ends a call that policy or a person did not allow. */
  async refuse({ effect, reason = couldNotAudit(), ref }: Outcome): Promise<Ending> {
    const outcome = { effect, reason, ref };
    await this.record(outcome);
    return { kind: "refused", outcome, transient: false };
  }

  /** Ends a call for a reason of the gateway's own. */
  async obstruct(obstacle: Obstacle, reason: string, ref?: string): Promise<Ending> {
    await this.record({ effect: "deny", reason, ref }, obstacle);
    if (obstacle === "unknown tool") return { kind: obstacle };
    return { ...passingRefusal(reason), transient: obstacle !== "ambiguous" };
  }
}

/** Whether policy, as it was at this viewpoint, holds such a call for a person. */
export function wouldBeGated(parts: Parts, at: Viewpoint, name: string, args: JsonObject): boolean {
  const found = findTool(parts, at, ALL_ABILITIES, name);
  const [app = "", toolName = ""] = [found?.app.metadata.name, found?.tool.name];
  if (!grantsTool(at.state.config, at.agent.subject.roles, app, toolName)) return false;
  const event: PolicyEvent = { kind: "tool.pre", tool: "mcp.call", app, toolName, granted: true, args };
  const decision = decide(at.state.config.policy, at.agent.subject, event);
  return decision.effect === "allow" && decision.gates.length > 0;
}
