import { statSync } from "node:fs";
import { policyOutOfDate, snapshotRefused, UPGRADE_NEEDED } from "@/lib/answers/session";
import { messageOf, Refusal } from "@/lib/base/errors";
import { keepBytes } from "@/lib/base/read-bytes";
import { loadPolicy, type Policy } from "@/lib/policy/load";
import type { LocalDefault } from "@/lib/policy/types";
import {
  isOlder,
  isReadable,
  readSnapshot,
  type Snapshot,
  type SnapshotVersion,
} from "@/lib/protocol/snapshot";
import { unlessMissing, writePrivate } from "../files";
import { followKey, type Machine } from "../machine";
import { ask } from "../server";

const fileOf = (machine: Machine): string => `${machine.directory}/snapshot`;

/** The daemon verifies and parses the file again only when it has changed. */
let last: { identity: string; snapshot?: Snapshot } | undefined;

export function storedSnapshot(machine: Machine): Snapshot | undefined {
  const stats = statSync(fileOf(machine), { throwIfNoEntry: false });
  const identity = [machine.key, stats?.ino, stats?.ctimeMs, stats?.size].join();
  if (last?.identity !== identity) {
    const signed = unlessMissing(() => keepBytes(fileOf(machine)));
    last = { identity, snapshot: signed && machine.key ? readSnapshot(signed, machine.key) : undefined };
  }
  return last.snapshot;
}

async function fetchSnapshot(machine: Machine, least: SnapshotVersion): Promise<Snapshot> {
  const { signed, endorsements } = await ask(machine, "snapshot", {});
  const snapshot = readSnapshot(Buffer.from(signed), await followKey(machine, endorsements));
  if (!snapshot) throw new Error("The snapshot that arrived is not signed by the pinned key");
  if (isOlder(snapshot, least)) throw new Error("The snapshot that arrived is an older one");
  // Another process may have stored a newer one meanwhile.
  const stored = storedSnapshot(machine);
  if (stored && isReadable(stored) && isOlder(snapshot, stored)) return stored;
  await writePrivate(fileOf(machine), signed);
  return snapshot;
}

/** A snapshot that the pinned key signed, no older than `least`. A refusal's message is for the agent. */
export async function currentSnapshot(machine: Machine, least: SnapshotVersion): Promise<Snapshot> {
  const stored = storedSnapshot(machine);
  if (stored && isReadable(stored) && !isOlder(stored, least)) return stored;
  const fetched = await fetchSnapshot(machine, least).catch((cause) => {
    throw new Refusal("SERVICE_UNAVAILABLE", (stored ? policyOutOfDate : snapshotRefused)(messageOf(cause)), {
      cause,
    });
  });
  if (isReadable(fetched)) return fetched;
  throw new Refusal("CONFLICT", UPGRADE_NEEDED);
}

const policies = new WeakMap<Snapshot, Policy>();

export function policyOf(snapshot: Snapshot, localDefault: LocalDefault): Policy {
  let policy = policies.get(snapshot);
  if (policy?.bundle.localDefault !== localDefault) {
    policy = loadPolicy({ ...snapshot.policy, localDefault });
    policies.set(snapshot, policy);
  }
  return policy;
}
