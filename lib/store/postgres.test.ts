import { Client } from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openStore } from "./open";
import { runSql, scratchDatabase, TEST_DIALECTS } from "./testing/databases";
import type { Store } from "./types";

describe.runIf(TEST_DIALECTS.includes("postgresql"))("transactions on PostgreSQL", () => {
  let location;
  let store: Store;
  beforeAll(async () => {
    location = await scratchDatabase("postgresql");
    store = await openStore(location);
  });
  afterAll(async () => {
    await store.close();
    await location.remove();
  });

  const row = (name: string) => ({ name, count: 1, lastAt: new Date() });
  const committed = async (name: string) =>
    (await runSql(location.databaseUrl, `SELECT 1 FROM "SignInFailure" WHERE name = '${name}'`)).length;

  test("a connection is given one statement at a time", async () => {
    const warnings = vi.spyOn(process, "emitWarning");
    onTestFinished(() => warnings.mockRestore());
    // Enough for Prisma to cut it into three statements.
    const data = Array.from({ length: 22_000 }, (_, n) => row(`row-${n}`));
    expect(await store.db.signInFailure.createMany({ data })).toEqual({ count: data.length });
    expect(warnings).not.toHaveBeenCalled();
  });

  test("a transaction that swallowed a failure is not reported as committed", async () => {
    const swallowing = store.db.$transaction(async (tx) => {
      await tx.signInFailure.create({ data: row("twice") });
      await tx.signInFailure.create({ data: row("twice") }).catch(() => {});
    });
    await expect(swallowing).rejects.toThrow("rolled back");
    expect(await committed("twice")).toBe(0);
  });

  test("an operation that outlasts its transaction writes nothing after the rollback", async () => {
    await store.db.user.create({ data: { name: "late", type: "human", agencyMode: "interactive" } });
    const other = new Client(location.databaseUrl);
    await other.connect();
    onTestFinished(() => other.end());
    await other.query('BEGIN; LOCK "User"');

    let late;
    const abandoned = store.db.$transaction(async (tx) => {
      // A nested write is several statements, and the first waits for the lock.
      const data = { roles: { create: { role: "dev" } } };
      late = tx.user.update({ where: { name: "late" }, data }).catch(() => {});
      const waiting = `SELECT 1 FROM pg_locks WHERE relation = '"User"'::regclass AND NOT granted`;
      await expect.poll(async () => (await other.query(waiting)).rowCount).toBe(1);
      setImmediate(() => other.query("COMMIT"));
      throw new Error("given up");
    });
    await expect(abandoned).rejects.toThrow("given up");
    await late;
    expect(await store.db.userRole.count()).toBe(0);
  });

  test("a connection whose transaction could not be ended is not used again", async () => {
    // This leaves it as a ROLLBACK that timed out does.
    await store.db.$executeRaw`BEGIN`;
    await store.db.signInFailure.create({ data: row("acknowledged") });
    expect(await committed("acknowledged")).toBe(1);
  });

  test("the database ends the transaction of a replica that has vanished", async () => {
    expect(await store.db.$queryRaw`SHOW idle_in_transaction_session_timeout`).toEqual([
      { idle_in_transaction_session_timeout: "1min" },
    ]);
  });
});
