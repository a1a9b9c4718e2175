import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { scratchDatabase } from "@/lib/store/testing/databases";
import { runsSuite } from "../support/suites";
import { expectIntact, FAULTS, startReplica } from "./cluster";
import { prepareTraffic } from "./traffic";

const DISK_MIB = 192;
const timeout = 120_000 + FAULTS * 30_000;

/** A small file system over the directory, in a mount namespace that nothing else sees. */
async function smallDisk(directory: string) {
  const script = `mount -t tmpfs -o size=${DISK_MIB}m tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn("unshare", ["-rm", "sh", "-c", script, directory]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  return {
    enter: ["nsenter", "--target", String(holder.pid), "--user", "--mount", "--preserve-credentials"],
    fromOutside: `/proc/${holder.pid}/root${directory}`,
  };
}

test("on SQLite, nothing is lost or run twice while the server is killed", { timeout }, async () => {
  const database = await scratchDatabase();
  const server = await startReplica(database);
  const traffic = await prepareTraffic([server.url]);
  onTestFinished(() => traffic.stop(server.kill).then(database.remove));
  traffic.start();
  for (let fault = 0; fault < FAULTS; fault++) {
    await traffic.flows();
    await sleep((fault * 37) % 100);
    await server.crash();
  }
  await traffic.flows();
  await traffic.stop(server.kill);
  await expectIntact(database, traffic);
});

test.runIf(runsSuite("disk-full"))(
  "on a full disk calls are denied, and with room again they go on",
  { timeout },
  async () => {
    const database = await scratchDatabase();
    const disk = await smallDisk(database.dataDir);
    const server = await startReplica(database, disk.enter);
    const traffic = await prepareTraffic([server.url]);
    onTestFinished(() => traffic.stop(server.kill).then(database.remove));
    const filler = `${disk.fromOutside}/filler`;

    traffic.start();
    for (let fault = 0; fault < FAULTS; fault++) {
      await traffic.flows();
      expect(() => writeFileSync(filler, Buffer.alloc(DISK_MIB << 20))).toThrow("ENOSPC");
      await expect
        .poll(() => traffic.call("read", -1), { timeout: 90_000 })
        .toMatch(/^Straza: .*did not run/);
      if (fault % 2) await server.kill("SIGKILL");
      rmSync(filler);
      if (fault % 2) await server.crash();
    }
    await traffic.flows();
    await traffic.stop(server.kill);
    cpSync(disk.fromOutside, database.dataDir, { recursive: true });
    await expectIntact(database, traffic);
  },
);
