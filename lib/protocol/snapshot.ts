import type { KeyObject } from "node:crypto";
import { readPagedJson, writePagedJson } from "@/lib/base/paged-json";
import { BUNDLE_FORMAT, type PolicyBundle } from "@/lib/policy/bundle";
import { signText, verifiedBytes } from "./signed";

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

export function writeSnapshot(snapshot: Snapshot, privateKey: KeyObject): string {
  const { entries, index } = snapshot.policy;
  const trees = Object.values(index).flatMap(({ keys, parents, values }) => [keys, parents, values]);
  return signText("snapshot", writePagedJson(snapshot, [entries, ...trees]), privateKey);
}

/** False for a snapshot from another version, of which only the version may be used. */
export const isReadable = ({ format, policy }: Snapshot): boolean =>
  format === SNAPSHOT_FORMAT && policy.format === BUNDLE_FORMAT;

/** The snapshot, if that key signed all of it. Of the rules and their index, a decision parses what it needs. */
export function readSnapshot(signed: Buffer, publicKey: string): Snapshot | undefined {
  const text = verifiedBytes("snapshot", signed, publicKey);
  if (!text) return undefined;
  const { value, open } = readPagedJson(text);
  const snapshot = value as Snapshot;
  if (!isReadable(snapshot)) return snapshot;
  const { policy } = snapshot;
  policy.entries = open(policy.entries);
  for (const tree of Object.values(policy.index)) {
    tree.keys = open(tree.keys);
    tree.parents = open(tree.parents);
    tree.values = open(tree.values);
  }
  return snapshot;
}
