import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { type Head, sealOf } from "@/lib/chain/link";
import type { Core } from "@/lib/core/core";
import { readSigningKey } from "@/lib/keys/signing-keys";
import { signText } from "@/lib/protocol/signed";
import { type Checkpoint, ORIGIN, type Position, readCheckpoint, type SignedCheckpoint } from "./checkpoint";

type Chains = Checkpoint["chains"];

export interface TakenCheckpoint extends Checkpoint {
  proof: SignedCheckpoint;
  /** Chains that end in a record which no server wrote. The checkpoint does not vouch for that end. */
  forged: Head[];
}

/** The server's own copy, out of the reach of the database's owner. */
export const heldCheckpointFile = (dataDir: string): string => join(dataDir, "audit-checkpoint");

/** The copy is sealed, not signed: the database's owner could drop the key that a signature needs. */
function heldText({ vault }: Core, chains: Chains): string {
  const text = JSON.stringify(chains);
  return `${vault.digest(`held checkpoint ${text}`)}\n${text}`;
}

/** Nothing, if the copy is damaged or is another database's. */
function heldChains({ vault }: Core, held: string): Chains {
  const [seal, text] = held.split("\n");
  return text && seal === vault.digest(`held checkpoint ${text}`) ? JSON.parse(text) : {};
}

/** Steps through the index from one chain to the next, so the cost follows the chains, not the records. */
export async function readHeads({ db }: Core): Promise<(Head & { seal: string | null })[]> {
  const rows = await db.$queryRaw<(Head & { seal: string | null })[]>`
    WITH RECURSIVE chains(id) AS (
      SELECT min("chain") FROM "AuditRecord"
      UNION ALL
      SELECT (SELECT min("chain") FROM "AuditRecord" WHERE "chain" > chains.id) FROM chains WHERE id IS NOT NULL
    )
    SELECT "chain", "seq", "hash", "seal" FROM chains JOIN "AuditRecord" ON "chain" = chains.id
      AND "seq" = (SELECT max("seq") FROM "AuditRecord" WHERE "chain" = chains.id)`;
  return rows.map((row) => ({ ...row, seq: Number(row.seq) }));
}

const later = (a: Position, b: Position = ORIGIN): Position => (b.seq >= a.seq ? b : a);

/** No position ever moves back, so a chain that was cut or removed stays a visible break. */
function merge(all: readonly Chains[]): Chains {
  const merged = new Map<string, Chains[string]>();
  for (const [chain, { pruned, head }] of all.flatMap((chains) => Object.entries(chains))) {
    const known = merged.get(chain);
    merged.set(chain, { pruned: later(pruned, known?.pruned), head: later(head, known?.head) });
  }
  return Object.fromEntries([...merged].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Signs where every chain stands now, if that has changed. `advance` moves where chains start. */
export async function takeCheckpoint(core: Core, advance: Chains = {}): Promise<TakenCheckpoint> {
  const { db, vault, settings } = core;
  const key = await readSigningKey(db, vault, "audit");
  const stored = (await db.auditCheckpoint.findFirst())?.signed;
  const file = heldCheckpointFile(settings.dataDir);
  const held = existsSync(file) ? readFileSync(file, "utf8") : "";
  const earlier = [readCheckpoint(stored ?? "", key.publicKeys)?.chains ?? {}, heldChains(core, held)];

  const heads = await readHeads(core);
  const forged = heads.filter((head) => head.seal !== sealOf(vault, head.hash));
  const sealed = heads
    .filter((head) => !forged.includes(head))
    .map(({ chain, seq, hash }) => ({ [chain]: { pruned: ORIGIN, head: { seq, hash } } }));
  const chains = merge([...earlier, advance, ...sealed]);

  const current = readCheckpoint(stored ?? "", [key.publicKey]);
  const unchanged = stored !== undefined && current && isDeepStrictEqual(current.chains, chains);
  const checkpoint = unchanged ? current : { at: new Date().toISOString(), chains };
  const signed = unchanged ? stored : signText("checkpoint", JSON.stringify(checkpoint), key.privateKey);
  if (!unchanged) {
    const changed = await db.$executeRaw`
      INSERT INTO "AuditCheckpoint" ("id", "signed") VALUES (1, ${signed})
      ON CONFLICT ("id") DO UPDATE SET "signed" = ${signed} WHERE "AuditCheckpoint"."signed" = ${stored ?? ""}`;
    // Another replica was first, and may know something that this one does not.
    if (changed === 0) return takeCheckpoint(core, advance);
  }
  const copy = heldText(core, chains);
  if (copy !== held) await writeFileAtomic(file, copy, { mode: 0o600 });
  return { ...checkpoint, proof: { signed, endorsements: key.endorsements }, forged };
}
