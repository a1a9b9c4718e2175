import type { Attestation, PolicyEvent } from "@/lib/policy/types";
import type { AuditEntry, Outcome } from "./audit-entry";
import type { SnapshotVersion } from "./snapshot";

/** What a machine's disk answered during a decision, so that the server can reach the same one. */
export interface DiskAnswers {
  realPaths: [path: string, real: string][];
  lists: [directory: string, names: readonly string[]][];
}

export interface Grant {
  token: string;
  /** The current policy key, and the endorsements that lead to it from any earlier one. */
  key: string;
  endorsements: string[];
}

export interface Pack {
  name: string;
  content: string;
}

/** One file of a machine's spool. */
export type SpoolRecord = { id: string; at: number; session?: string } & (
  | { decision: AuditEntry }
  | { turn: { speaker: "person" | "agent"; text: string } }
);

export interface Upload {
  /** Changes when the spool's directory is made anew, and its numbers start over. */
  spool: string;
  /** Each record stays text, so that one odd record cannot fail the batch. */
  records: { seq?: number; text: string }[];
  /** Every record up to this number has now been sent, unless it was lost. */
  through?: number;
}

/** What the server tells a daemon: that something changed, or that a person wants to see a call. */
export type Notice = { changed: SnapshotVersion } | { show: string } | { alive: true };

type Empty = Record<string, never>;

/**
 * `POST /api/agent/<operation>`. An answer is lines of JSON: one, or for `gate` and `watch` several.
 * `gate` takes a session token, `enroll` and `key` nothing, and the rest a machine's credential or an agent token.
 */
interface MachineApi {
  key: { request: Empty; answer: { key: string } };
  enroll: {
    request: { token: string; name: string; platform: string };
    answer: { machine: string; user: string; credential: string; key: string };
  };
  "check-in": {
    /** `continues` is an open session of the same host, which is kept if it would begin the same now. */
    request: { harness?: string; attestation: Attestation; workspace?: string; continues?: string };
    answer: Grant & { packs: Pack[] };
  };
  renew: { request: { session: string }; answer: Grant };
  end: { request: { session: string }; answer: Empty };
  snapshot: { request: Empty; answer: { signed: string; endorsements: string[] } };
  upload: { request: Upload; answer: { missing: number } };
  gate: {
    request: { id: string; event: PolicyEvent; disk: DiskAnswers; maxWaitSeconds: number };
    answer: { waiting: string } | { outcome: Outcome };
  };
  watch: { request: Empty; answer: Notice };
  show: { request: { ref: string; event?: PolicyEvent }; answer: Empty };
  "still-open": { request: { refs: string[] }; answer: { refs: string[] } };
}

export type Operation = keyof MachineApi;
export type RequestOf<Name extends Operation> = MachineApi[Name]["request"];
export type AnswerOf<Name extends Operation> = MachineApi[Name]["answer"];

/** A stream says something this often, so that silence means a fault. */
export const HEARTBEAT_MS = { gate: 1000, watch: 15_000 };
