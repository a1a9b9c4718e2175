import { Readable } from "node:stream";
import { expect } from "vitest";
import { exportAudit } from "@/lib/audit/export";
import { verifyAudit } from "@/lib/audit/verify";
import { openCore } from "@/lib/core/core";
import { loadSettings } from "@/lib/settings/load";
import type { StoreLocation } from "@/lib/store/open";
import { freePort } from "@/scripts/postgres";
import { PASSWORD, spawnServer } from "../support/server";
import type { prepareTraffic } from "./traffic";

/** How many faults each test causes. `FAULTS=50` is the long form. */
export const FAULTS = Number(process.env.FAULTS ?? 5);

/** A server that comes back on the same port. `prefix` is a command to run it under. */
export async function startReplica({ dataDir, databaseUrl }: StoreLocation, prefix: string[] = []) {
  const listen = `127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    HOME: dataDir,
    STRAZA_ADMIN_PASSWORD: PASSWORD,
    STRAZA_DATABASE_URL: databaseUrl,
  };
  const start = () => spawnServer(["--listen", listen, "--data-dir", dataDir], env, { prefix });
  let running = await start();
  return {
    url: running.url,
    kill: (signal?: NodeJS.Signals) => running.kill(signal),
    async crash() {
      await running.kill("SIGKILL");
      running = await start();
    },
  };
}

export async function expectIntact(
  location: StoreLocation,
  traffic: Awaited<ReturnType<typeof prepareTraffic>>,
) {
  const core = await openCore(
    loadSettings({ dataDir: location.dataDir, databaseUrl: location.databaseUrl }, {}),
  );
  try {
    const lines = (await Readable.from(exportAudit(core)).toArray()).join("").trim().split("\n");
    const summary = traffic.expectNothingLost(
      lines.map((line) => JSON.parse(line)),
      core.vault,
    );
    expect((await Readable.from(verifyAudit(core)).toArray()).at(-1)).toMatchObject({ ok: true, breaks: [] });
    console.log(`${FAULTS} faults: ${summary}`);
  } finally {
    await core.close();
  }
}
