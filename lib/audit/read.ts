import { setImmediate as nextTurn } from "node:timers/promises";
import { MiB } from "@/lib/base/limits";
import type { AuditRecord } from "@/lib/chain/link";
import type { Db } from "@/lib/store/types";
import type { TakenCheckpoint } from "./checkpoints";

/** Small enough that the gateway, which shares SQLite's one connection, hardly notices a page. */
const PAGE = 500;
/** An agent chooses how large its records are, and a page is held in memory and posted to the sink whole. */
const PAGE_BYTES = MiB / 2;

/** Where the next page ends. It has at least one record, if any is left. */
async function pageEnd(db: Db, chain: string, after: number, upTo: number): Promise<number | undefined> {
  const sizes = await db.$queryRaw<{ seq: number; bytes: number | bigint | null }[]>`
    SELECT "seq", octet_length("details") AS bytes FROM "AuditRecord"
    WHERE "chain" = ${chain} AND "seq" > ${after} AND "seq" <= ${upTo} ORDER BY "seq" LIMIT ${PAGE}`;
  let total = 0;
  for (const { seq, bytes } of sizes) {
    total += Number(bytes);
    if (total >= PAGE_BYTES) return seq;
  }
  return sizes.at(-1)?.seq;
}

/** A chain's records after one position and up to another, a page at a time. */
export async function* readChain(
  db: Db,
  chain: string,
  after: number,
  upTo: number,
): AsyncGenerator<AuditRecord[]> {
  for (let seq = after; seq < upTo; ) {
    const end = await pageEnd(db, chain, seq, upTo);
    if (end === undefined) return;
    const page = await db.$queryRaw<AuditRecord[]>`
      SELECT * FROM "AuditRecord" WHERE "chain" = ${chain} AND "seq" > ${seq} AND "seq" <= ${end} ORDER BY "seq"`;
    if (page.length > 0) yield page;
    seq = end;
    await nextTurn();
  }
}

/** Every record that a checkpoint vouches for, chain by chain, and any forged ones for a verifier to find. */
export async function* readAudit(db: Db, { chains, forged }: TakenCheckpoint): AsyncGenerator<AuditRecord[]> {
  for (const chain of new Set([...Object.keys(chains), ...forged.map((head) => head.chain)])) {
    const ends = [chains[chain]?.head, forged.find((head) => head.chain === chain)];
    yield* readChain(
      db,
      chain,
      chains[chain]?.pruned.seq ?? 0,
      Math.max(...ends.map((end) => end?.seq ?? 0)),
    );
  }
}
