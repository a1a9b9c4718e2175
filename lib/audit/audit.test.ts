import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { hashOf } from "@/lib/chain/link";
import { AuditLog } from "@/lib/chain/log";
import { SYSTEM } from "@/lib/core/change";
import { type Core, openCore } from "@/lib/core/core";
import { readSigningKey } from "@/lib/keys/signing-keys";
import { rotateSigningKey } from "@/lib/ops/rotation";
import { loadSettings } from "@/lib/settings/load";
import { scratchDatabase, TEST_DIALECTS } from "@/lib/store/testing/databases";
import { heldCheckpointFile, takeCheckpoint } from "./checkpoints";
import { eraseDetails } from "./erase";
import { exportAudit } from "./export";
import { verifyExport } from "./export-format";
import { readChain } from "./read";
import { pruneAudit } from "./retention";
import { verifyAudit } from "./verify";

describe.each(TEST_DIALECTS)("the audit on %s", (dialect) => {
  let database;
  let core: Core;
  let first: string;
  let second: string;

  const records = (chain: string) =>
    core.db.auditRecord.findMany({ where: { chain }, orderBy: { seq: "asc" } });
  const at = (chain: string, seq: number) => ({ where: { chain_seq: { chain, seq } } });
  const publicKey = async () => (await readSigningKey(core.db, core.vault, "audit")).publicKey;
  const exported = async () => (await Readable.from(exportAudit(core)).toArray()).join("").trim().split("\n");
  const verdict = async (held?) => (await Readable.from(verifyAudit(core, held)).toArray()).at(-1);

  /** The breaks, which the server and an offline verifier must agree on. */
  async function breaks(held?) {
    const online = await verdict(held);
    expect(await verifyExport(Readable.from(await exported()), await publicKey(), held)).toEqual(online);
    expect(online.ok).toBe(online.breaks.length === 0);
    return online.breaks.join("\n");
  }

  /** What the database's owner can do: edit a record, and recompute every hash after it. */
  async function rewrite(chain: string, seq: number, change: object) {
    await core.db.auditRecord.update({ ...at(chain, seq), data: change });
    let hash = "";
    for (const record of await records(chain)) {
      hash = hashOf(record, hash);
      await core.db.auditRecord.update({ where: { id: record.id }, data: { hash } });
    }
  }

  async function forgetCheckpoints() {
    await core.db.auditCheckpoint.deleteMany();
    rmSync(heldCheckpointFile(database.dataDir));
  }

  beforeEach(async () => {
    database = await scratchDatabase(dialect);
    const { remove: _, ...location } = database;
    core = await openCore(loadSettings(location, {}));
    for (const log of [core.audit, new AuditLog(core.store, core.bus, core.vault)]) {
      for (const day of [1, 2, 3, 4, 5]) {
        await log.record({ kind: "decision", user: "kim", at: Date.UTC(2026, 0, day), details: { day } });
      }
    }
    [first, second] = Object.keys((await takeCheckpoint(core)).chains);
  });
  afterEach(async () => {
    await core.close();
    await database.remove();
  });

  test("batches, transactions and rollbacks at once leave exactly what was acknowledged, odd text included", async () => {
    const entry = {
      kind: "decision",
      target: `nul \0 and half a pair \ud800 ${"é".repeat(5000)}`,
      details: { a: "\0\ud800" },
    };
    const results = await Promise.allSettled(
      Array.from({ length: 90 }, (_, index) =>
        index % 3 === 0
          ? core.audit.record(entry)
          : core.audit.transaction(async (_tx, note) => {
              note(entry);
              if (index % 3 === 1) throw new Error("rolled back");
            }),
      ),
    );
    expect(results.filter((result) => result.status === "fulfilled")).toHaveLength(60);
    expect(await verdict()).toMatchObject({ ok: true, records: 70, chains: 2 });
    expect(await breaks()).toBe("");
  });

  test("a failed commit is not acknowledged, and later records still verify", async () => {
    const [{ id }] = await records(first);
    await expect(core.audit.record({ id, kind: "decision" })).rejects.toThrow();
    await core.audit.record({ kind: "decision" });
    expect(await verdict()).toMatchObject({ ok: true, records: 11 });
  });

  test("an edited column, edited details and details removed unrecorded are each found", async () => {
    await core.db.auditRecord.update({ ...at(first, 2), data: { user: "lee" } });
    await core.db.auditRecord.update({ ...at(first, 3), data: { details: "not even JSON" } });
    await core.db.auditRecord.update({ ...at(first, 4), data: { details: null } });
    expect(await breaks()).toMatch(
      /record 2 .* was edited.*\n.*details of record 3.*\n.*no erasure was recorded\.$/,
    );
  });

  test("a gap, a cut tail and a removed chain are each found", async () => {
    await core.db.auditRecord.deleteMany({
      where: { OR: [{ chain: first, seq: { in: [2, 5] } }, { chain: second }] },
    });
    expect(await breaks()).toMatch(/records 2 to 2 are missing.*\n.*cut after record 4.*\n.*was removed/);
  });

  test("two records that changed places are found, in the database and in an export", async () => {
    const lines = await exported();
    [lines[2], lines[3]] = [lines[3], lines[2]];
    expect((await verifyExport(Readable.from(lines), await publicKey())).breaks.join()).toContain(
      "out of order",
    );

    for (const [from, to] of [
      [2, 99],
      [3, 2],
      [99, 3],
    ])
      await core.db.auditRecord.update({ ...at(first, from), data: { seq: to } });
    expect(await breaks()).toContain("was edited or moved");
  });

  test("a chain rewritten with fresh hashes is found, even with every checkpoint gone", async () => {
    await rewrite(first, 2, { user: "lee" });
    expect(await breaks()).toContain("was rewritten");
    await forgetCheckpoints();
    expect(await breaks()).toContain("no signature covers records 1 to 5");
  });

  test("a tail cut along with the stored checkpoint is found by the server's copy, or else by the verifier's", async () => {
    const { proof } = await takeCheckpoint(core);
    await core.db.auditRecord.deleteMany({ where: { chain: first, seq: { gt: 3 } } });
    await core.db.auditCheckpoint.deleteMany();
    expect(await breaks()).toContain("cut after record 3");
    await forgetCheckpoints();
    expect(await breaks()).toBe("");
    expect(await breaks(proof)).toContain("your checkpoint has it reach record 5");
  });

  test("the server's copy still finds a cut after the key that signed last was removed too", async () => {
    await rotateSigningKey(core, SYSTEM, "audit");
    await core.db.signingKey.deleteMany({ where: { purpose: "audit", generation: 2 } });
    await core.db.auditRecord.deleteMany({ where: { chain: first, seq: { gt: 3 } } });
    expect(await breaks()).toContain("cut after record 3");
  });

  test("an export verifies under the key from before a rotation, and under no other", async () => {
    const [old, { proof }] = [await publicKey(), await takeCheckpoint(core)];
    expect(await rotateSigningKey(core, SYSTEM, "audit")).not.toBe(old);
    expect(await verifyExport(Readable.from(await exported()), old, proof)).toMatchObject({
      ok: true,
      records: 11,
    });
    const other = (await readSigningKey(core.db, core.vault, "policy")).publicKey;
    await expect(verifyExport(Readable.from(await exported()), other)).rejects.toThrow(
      "that this key signed",
    );
  });

  test("erased details are gone, the erasure is recorded, and the chain still verifies", async () => {
    await core.audit.record({ id: "leak", kind: "decision", details: { command: "login hunter2-marker" } });
    await eraseDetails(core, SYSTEM, "leak", "a password");
    expect(await verdict()).toMatchObject({ ok: true, records: 12, erased: 1 });
    const files = ["countersign.db", "countersign.db-wal"]
      .map((name) => join(database.dataDir, name))
      .filter(existsSync);
    expect(
      [...(await exported()), ...files.map((file) => readFileSync(file, "latin1"))].join(),
    ).not.toContain("hunter2");
  });

  test("large records are read a few at a time, and none is skipped", async () => {
    const details = { command: "x".repeat(300_000) };
    await Promise.all(Array.from({ length: 5 }, () => core.audit.record({ kind: "decision", details })));
    const pages = await Readable.from(readChain(core.db, first, 0, 10)).toArray();
    expect(pages.map((page) => page.map(({ seq }) => seq))).toEqual([[1, 2, 3, 4, 5, 6, 7], [8, 9], [10]]);
  });

  test("retention cannot be made to prune a backdated chain, or details that were removed unrecorded", async () => {
    await rewrite(first, 1, { at: new Date(0) });
    await eraseDetails(core, SYSTEM, (await records(second))[0].id, "a password");
    await core.db.auditRecord.update({ ...at(second, 3), data: { details: null } });
    for (const _round of [1, 2]) await pruneAudit(core, new Date(Date.UTC(2026, 0, 9)));
    expect([(await records(first)).length, (await records(second)).length]).toEqual([6, 3]);
    expect(await breaks()).toMatch(/record 6 .* was edited.*\n.*no erasure was recorded\.$/);
  });

  test("retention prunes old records behind a checkpoint, but never a break", async () => {
    const { proof } = await takeCheckpoint(core);
    const prune = async (day: number) => {
      for (const _round of [1, 2]) await pruneAudit(core, new Date(Date.UTC(2026, 0, day)));
    };
    await prune(3);
    expect((await records(first)).map((record) => record.seq)).toEqual([3, 4, 5]);
    expect(await breaks(proof)).toBe("");

    await core.db.auditRecord.update({ ...at(second, 4), data: { user: "lee" } });
    await prune(9);
    expect([(await records(first)).length, (await records(second)).length]).toEqual([0, 2]);
    expect(await breaks(proof)).toMatch(/^Chain \S+ record 4 .* was edited or moved\.$/);
  });
});
