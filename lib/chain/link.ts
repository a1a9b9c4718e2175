import { randomUUID } from "node:crypto";
import { sha256 } from "@/lib/base/digest";
import { newId } from "@/lib/base/id";
import type { Vault } from "@/lib/keys/vault";
import type { AuditEntry } from "@/lib/protocol/audit-entry";
import type { Row } from "@/lib/store/types";

export type AuditRecord = Row.AuditRecord;

/** The last record of a chain. A chain with no record yet has `seq` 0 and an empty hash. */
export type Head = Pick<AuditRecord, "chain" | "seq" | "hash">;

const MAX_COLUMN_LENGTH = 400;

/** Text that both databases store and index as it is hashed: no NUL, no lone surrogate, not too long. */
function storable(text: string | undefined): string | null {
  return text === undefined
    ? null
    : text.slice(0, MAX_COLUMN_LENGTH).toWellFormed().replaceAll("\0", "\uFFFD");
}

export function digestOfDetails(salt: string, details: string): string {
  return sha256(`${salt}\n${details}`);
}

/** The database's owner can recompute hashes, but not this. */
export function sealOf(vault: Vault, hash: string): string {
  return vault.digest(`audit ${hash}`);
}

export function hashOf(record: Omit<AuditRecord, "hash" | "seal">, previousHash: string): string {
  const { chain, seq, id, at, kind, user, session, machine, source, tool, target, effect, rule, ref } =
    record;
  const columns = [
    chain,
    seq,
    id,
    at.getTime(),
    kind,
    user,
    session,
    machine,
    source,
    tool,
    target,
    effect,
    rule,
    ref,
  ];
  return sha256(JSON.stringify([previousHash, ...columns, record.detailsDigest]));
}

/** The record that puts an entry after a head. */
export function link(head: Head, entry: AuditEntry): AuditRecord {
  const details = JSON.stringify(entry.details ?? {});
  const salt = randomUUID();
  const record = {
    id: entry.id ?? newId(),
    chain: head.chain,
    seq: head.seq + 1,
    at: new Date(entry.at ?? Date.now()),
    kind: storable(entry.kind) ?? "",
    user: storable(entry.user),
    session: storable(entry.session),
    machine: storable(entry.machine),
    source: storable(entry.source),
    tool: storable(entry.tool),
    target: storable(entry.target),
    effect: storable(entry.effect),
    rule: storable(entry.rule),
    ref: storable(entry.ref),
    details,
    salt,
    detailsDigest: digestOfDetails(salt, details),
    hash: "",
    seal: null,
  };
  record.hash = hashOf(record, head.hash);
  return record;
}
