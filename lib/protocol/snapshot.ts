import type { PolicyBundle } from "@/lib/policy/bundle";

/** Changes whenever a snapshot would be misread by the code before it. */
export const SNAPSHOT_FORMAT = 1;

export interface SnapshotVersion {
  epoch: number;
  version: number;
}

/** What a machine decides by. It travels, and is stored, as signed JSON. */
export interface Snapshot extends SnapshotVersion {
  format: number;
  /** A short digest of the rest, for people to compare. */
  id: string;
  policy: PolicyBundle;
  /** For each role, the patterns of the tools that it reaches on each App. */
  access: { role: string; app: string; tools: readonly string[] }[];
}

export function isOlder(a: SnapshotVersion, b: SnapshotVersion): boolean {
  return a.epoch === b.epoch ? a.version < b.version : a.epoch < b.epoch;
}
