import { noAccessToMcpTool } from "@/lib/answers/denials";
import type { Vault } from "@/lib/keys/vault";
import type { Config } from "@/lib/live/config";
import { decide } from "@/lib/policy/decide";
import type { Agent } from "@/lib/sessions/standing";
import type { Asking } from "./call-request";
import { anyDirectoryKeyOf, fingerprintOf, isGated } from "./fingerprint";
import type { GatedCall } from "./gate";

export interface NeedsApproval {
  type: "approval";
  /** What it was judged by. */
  config: Config;
  asking: Asking;
  /** An approval under any of these covers the call. */
  keys: string[];
  /** A hook sends its call again when an answer is lost. Only that same attempt may hear "allow" twice. */
  attempt?: string;
}

export type Need = NeedsApproval | { type: "allowed" } | { type: "denied"; reason: string };

/** What a call needs by some config and standing. The gates come from here, never from the caller. */
export function needOf(vault: Vault, call: GatedCall, config: Config, agent: Agent): Need {
  const { id, input, via, disk, reach } = call;
  const { granted, appTarget } = reach?.(config, agent) ?? {
    granted: call.event.granted,
    appTarget: call.appTarget,
  };
  const event = { ...call.event, granted };
  // At the gateway an access row is the only grant, whatever a rule allows.
  if (call.event.granted && !granted) {
    return { type: "denied", reason: noAccessToMcpTool(String(event.app), String(event.toolName)) };
  }
  const decision = decide(config.policy, agent.subject, event, disk);
  if (decision.effect === "deny") return { type: "denied", reason: decision.reason };
  const { gates } = decision;
  if (!isGated(gates)) return { type: "allowed" };

  const gated = { agent, event, input, gates, appTarget };
  const { key, digest } = fingerprintOf(vault, gated);
  return {
    type: "approval",
    config,
    asking: { ...gated, key, digest, via },
    keys: [key, anyDirectoryKeyOf(vault, gated)].filter((each) => each !== undefined),
    attempt: via === "hook" ? vault.digest(`${agent.session} ${key} ${id}`) : undefined,
  };
}
