import { Socket } from "node:net";
import { Pool } from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { postgresNotices } from "./postgres-notices";
import { scratchDatabase, TEST_DIALECTS } from "./testing/databases";

test.runIf(TEST_DIALECTS.includes("postgresql"))(
  "claims on a connection that has gone silent are granted, and it is opened anew",
  async () => {
    const location = await scratchDatabase("postgresql");
    const config = { connectionString: location.databaseUrl };
    const stream = vi.fn(() => new Socket());
    const notices = postgresNotices({ ...config, stream }, new Pool(config));
    onTestFinished(async () => {
      await notices.close();
      await location.remove();
    });
    const connected = vi.fn();
    notices.listen(() => {}, connected);
    await expect.poll(() => connected).toHaveBeenCalledTimes(1);

    stream.mock.results[0].value.pause();
    const releases = await Promise.all(["a", "b", "c"].map((name) => notices.claim(name)));
    expect(releases).not.toContain(undefined);
    await expect.poll(() => connected, { timeout: 8000 }).toHaveBeenCalledTimes(2);
  },
);
