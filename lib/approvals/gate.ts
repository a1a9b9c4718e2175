import type { Config } from "@/lib/live/config";
import type { Disk, PolicyEvent } from "@/lib/policy/types";
import type { Outcome } from "@/lib/protocol/audit-entry";
import type { Agent } from "@/lib/sessions/standing";

/** A tool call for which `decide()` gave one or more gates. */
export interface GatedCall {
  /** The same on a retry of the same attempt, which then gets the same answer. */
  id: string;
  agent: Agent;
  event: PolicyEvent;
  /** The tool's whole input, as `parseJson` read it. */
  input: unknown;
  via: "hook" | "gateway";
  /** An App's command line or URL, with its secrets still unfilled. */
  appTarget?: string;
  /** Whether an access row reaches the App's tool, and the App's target, by a later config and standing. */
  reach?: (config: Config, agent: Agent) => { granted: boolean; appTarget?: string };
  /** What the machine's disk answered when the hook decided, so that the server finds the same gates. */
  disk?: Disk;
  /** Whether this caller's endpoint lists `straza__approval_await`. Policy must allow it too. */
  listsAwaitTool: boolean;
  /** The wait ends by then at the latest, with the pending answer. */
  maxWaitSeconds?: number;
  /** Aborts when the caller has gone away. No approval is used after that. */
  signal: AbortSignal;
  /** Called once, when the call begins to wait for a person. */
  onWait?: (ref: string) => void;
}

/**
 * Opens, joins, waits for and uses approvals. It never rejects, and `allow` means that one approval was
 * used up for this call, or that policy asks for none any more. The caller records the decision itself, with this outcome.
 */
export type GateCall = (call: GatedCall) => Promise<Outcome>;
