import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Live, MOST_ENDED } from "./live";

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test("past its lease a replica denies, even if the database only goes silent, and it recovers by itself", async () => {
  const workspace = { epoch: 1, configVersion: 1, identityVersion: 1, sessionsEnded: 0 };
  const findFirstOrThrow = vi.fn(async () => workspace);
  const live = new Live({ workspace: { findFirstOrThrow } }, async () => ({
    epoch: 1,
    version: workspace.configVersion,
  }));
  const first = await live.refresh();

  findFirstOrThrow.mockImplementationOnce(() => new Promise(() => {}));
  workspace.configVersion = 2;
  await vi.advanceTimersByTimeAsync(4000);
  expect(await live.current()).toBe(first);

  await vi.advanceTimersByTimeAsync(1000);
  const denied = expect(live.current()).rejects.toThrow("cannot reach its database");
  await vi.advanceTimersByTimeAsync(5000);
  await denied;

  const recovered = await live.current();
  expect([recovered.config.version, recovered.identity]).toEqual([2, first.identity]);
});

test("ended sessions are remembered up to a bound, past which all cached standing is dropped", async () => {
  const workspace = { epoch: 1, configVersion: 1, identityVersion: 1, sessionsEnded: 0 };
  const db = {
    workspace: { findFirstOrThrow: async () => workspace },
    session: { findMany: async () => [{ id: "gone" }] },
  };
  const live = new Live(db, async () => ({ epoch: 1, version: 1 }));
  const { identity } = await live.refresh();

  workspace.sessionsEnded = 1;
  expect((await live.refresh()).identity).toBe(identity);
  expect([...identity.ended]).toEqual(["gone"]);

  workspace.sessionsEnded += MOST_ENDED;
  const next = (await live.refresh()).identity;
  expect([next === identity, next.ended.size]).toEqual([false, 0]);
});
