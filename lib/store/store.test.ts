import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Bus } from "./bus";
import { openStore } from "./open";
import { scratchDatabase, TEST_DIALECTS } from "./testing/databases";
import type { Store } from "./types";

describe.each(TEST_DIALECTS)("the store on %s", (dialect) => {
  let location;
  let store: Store;
  const failure = (name: string) => ({ name, count: 1, lastAt: new Date(1_700_000_000_123) });
  const rows = (names: string[]) => ({
    table: "SignInFailure" as const,
    columns: ["name", "count", "lastAt"],
    values: names.map((name) => Object.values(failure(name))),
  });
  const count = (prefix: string) => store.db.signInFailure.count({ where: { name: { startsWith: prefix } } });

  beforeAll(async () => {
    location = await scratchDatabase(dialect);
    store = await openStore(location);
  });
  afterAll(async () => {
    await store.close();
    await location.remove();
  });

  test("an acknowledged write survives the rollback of a transaction that was open at the time", async () => {
    let writes;
    const rolledBack = store.db.$transaction(async (tx) => {
      await tx.signInFailure.create({ data: failure("undone") });
      writes = Promise.all([
        store.db.signInFailure.create({ data: failure("kept-plain") }),
        store.withWriter((insert) => insert(rows(["kept-bulk"]))),
      ]);
      await Promise.race([writes, sleep(200)]);
      throw new Error("roll back");
    });
    await expect(rolledBack).rejects.toThrow("roll back");
    await writes;
    expect([await count("undone"), await count("kept")]).toEqual([0, 2]);
  });

  test("a bulk insert stores all of its rows or none, and Prisma reads them back", async () => {
    const names = Array.from({ length: 11_000 }, (_, index) => `bulk-${index}`);
    await expect(store.withWriter((insert) => insert(rows([...names, "bulk-0"])))).rejects.toThrow();
    expect(await count("bulk")).toBe(0);
    await store.withWriter((insert) => insert(rows(names)));
    expect(await count("bulk")).toBe(11_000);
    expect(await store.db.signInFailure.findUnique({ where: { name: "bulk-7" } })).toEqual(failure("bulk-7"));
  });

  test("a lone surrogate does not fail the rows that share its insert", async () => {
    await store.withWriter((insert) => insert(rows(["odd-\ud800", "odd-plain"])));
    expect(await store.db.signInFailure.findUnique({ where: { name: "odd-plain" } })).toEqual(
      failure("odd-plain"),
    );
  });

  test("a bulk insert within a transaction is undone with it, and refused after it", async () => {
    let insert;
    const rolledBack = store.db.$transaction(async (tx) => {
      insert = store.insertWithin(tx);
      await insert(rows(["within-a", "within-b"]));
      throw new Error(`${await tx.signInFailure.count({ where: { name: { startsWith: "within" } } })} rows`);
    });
    await expect(rolledBack).rejects.toThrow("2 rows");
    await expect(insert!(rows(["within-late"]))).rejects.toThrow();
    expect(await count("within")).toBe(0);
  });

  test("a database from a newer release is refused", async () => {
    await store.db.$executeRaw`INSERT INTO "_migrations" VALUES ('from-the-future.sql')`;
    await expect(openStore(location)).rejects.toThrow("migrated by a newer Countersign");
    await store.db.$executeRaw`DELETE FROM "_migrations" WHERE "name" = 'from-the-future.sql'`;
  });

  test.runIf(dialect === "postgresql")(
    "replicas that start together migrate once and hear each other",
    async () => {
      const shared = await scratchDatabase(dialect);
      const replicas = await Promise.all([openStore(shared), openStore(shared), openStore(shared)]);
      const [speaker, hearer] = replicas.map((replica) => new Bus(replica.notices));
      const heard = [];
      hearer.subscribe("approval", (id) => heard.push(id));
      await expect.poll(() => heard).toEqual([undefined]);
      speaker.publish("approval", "a ref");
      await expect.poll(() => heard).toEqual([undefined, "a ref"]);
      await Promise.all(replicas.map((replica) => replica.close()));
      await shared.remove();
    },
  );
});
