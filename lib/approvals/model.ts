/** The vocabulary of approvals. Pages import this too, so it stays free of the server. */

export const KINDS = ["tool_call", "budget", "flow_step"] as const;
export type Kind = (typeof KINDS)[number];

/** Follows the requester's name in a notification. */
export const ASKS_FOR: Record<Kind, string> = {
  tool_call: "needs an approval for a call",
  budget: "needs a budget raised",
  flow_step: "needs an approval for a step",
};

export const STATES = ["pending", "approved", "denied", "expired"] as const;
export type State = (typeof STATES)[number];

/** A state as pages show it: an approval is `used` once it ran, and `expired` once it no longer can. */
export const STAGES = ["pending", "approved", "used", "denied", "expired"] as const;
export type Stage = (typeof STAGES)[number];

export const VERDICTS = ["approve", "deny"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Ways in which an approval covers more than the page can show. */
export const CAVEATS = ["anyArguments", "anyDirectory", "directoryUnreported"] as const;
export type Caveat = (typeof CAVEATS)[number];

export interface Fact {
  label: string;
  value: string;
}

/** What is stored with a request besides its columns. It never holds a call's arguments. */
export interface Context {
  title?: string;
  facts?: readonly Fact[];
  /** A console page about what asked, such as a flow's execution. */
  href?: string;
  /** A question has arguments to show, as a tool call always has. */
  hasInput?: boolean;
  caveats?: readonly Caveat[];
  /** A keyed digest of the call exactly as it was first seen, to check a copy that a machine sends. */
  seen?: string;
  /** For a ticket on a command in one directory: the key of that command described without one. */
  anyDirectoryKey?: string;
  /** The asker's own data, handed back unread. */
  payload?: unknown;
}

/** Which requests an inbox lists: all that a person may see, those that involve them, or wait for them. */
export const SCOPES = ["all", "involved", "waiting"] as const;
