import type { Effect } from "@/lib/protocol/audit-entry";

export const EFFECT_WORDS: Record<Effect, string> = { deny: "denied", hold: "held", allow: "allowed" };

/** The order in which a report is read. */
export const SHIFTS = ["deny", "hold", "allow"] as const;
