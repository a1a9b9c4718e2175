import { setImmediate as nextTurn } from "node:timers/promises";
import type { Db } from "@/lib/store/types";
import type { TakenCheckpoint } from "./checkpoints";
import type { AuditRecord } from "./link";

/** Small enough that the gateway, which shares SQLite's one connection, hardly notices a page. */
const PAGE = 500;

/** A chain's records after one position and up to another, a page at a time. */
export async function* readChain(
  db: Db,
  chain: string,
  after: number,
  upTo: number,
): AsyncGenerator<AuditRecord[]> {
  for (let seq = after; seq < upTo; ) {
    const page = await db.$queryRaw<AuditRecord[]>`
      SELECT * FROM "AuditRecord" WHERE "chain" = ${chain} AND "seq" > ${seq} AND "seq" <= ${upTo}
      ORDER BY "seq" LIMIT ${PAGE}`;
    const last = page.at(-1);
    if (!last) return;
    yield page;
    seq = last.seq;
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
