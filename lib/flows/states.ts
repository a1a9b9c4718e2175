/** A step is due, a replica has taken its call, or the call has gone out. All three are shown as running. */
export const RUNNING_STATES = ["ready", "claimed", "calling"] as const;
export const ENDINGS = ["succeeded", "failed", "denied", "expired", "cancelled"] as const;

type Ending = (typeof ENDINGS)[number];
/** `unknown` waits for a person to say what happened. */
export type ExecutionState = (typeof RUNNING_STATES)[number] | "waiting" | "unknown" | Ending;

export const SHOWN_STATES = ["running", "waiting", "unknown", ...ENDINGS] as const;
export type ShownState = (typeof SHOWN_STATES)[number];

export const STEP_STATES = [...SHOWN_STATES, "skipped", "not_reached"] as const;
export type StepState = (typeof STEP_STATES)[number];

/** What a person says of a call whose outcome is unknown: make it again, or go on without it. */
export const RESOLUTIONS = ["retry", "skip"] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export const shownState = (state: string): ShownState =>
  SHOWN_STATES.find((shown) => shown === state) ?? "running";
