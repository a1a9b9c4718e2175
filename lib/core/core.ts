import { mkdirSync } from "node:fs";
import type { Logger } from "pino";
import { AuditLog } from "@/lib/chain/log";
import { readMasterKey } from "@/lib/keys/master-key";
import { unlockVault } from "@/lib/keys/unlock";
import type { Vault } from "@/lib/keys/vault";
import { readConfig } from "@/lib/live/config";
import { Live } from "@/lib/live/live";
import type { Settings } from "@/lib/settings/schema";
import { Bus } from "@/lib/store/bus";
import { openStore } from "@/lib/store/open";
import type { Db, Store } from "@/lib/store/types";
import { Jobs } from "./jobs";
import { createLog } from "./log";

/** What every feature stands on. A domain function takes it as its first argument. */
export interface Core {
  readonly settings: Settings;
  readonly log: Logger;
  readonly store: Store;
  readonly db: Db;
  readonly bus: Bus;
  readonly jobs: Jobs;
  readonly vault: Vault;
  readonly audit: AuditLog;
  readonly live: Live;
  close(): Promise<void>;
}

/** Makes good a missed notice, and renews the lease. */
const CHECK_MS = 1000;

/** A command that expects `existing` data gets a refusal, not a new workspace, when pointed at the wrong place. */
export async function openCore(settings: Settings, expecting?: "existing"): Promise<Core> {
  if (expecting) readMasterKey(settings);
  mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
  const log = createLog(settings.server.logLevel);
  const store = await openStore(settings);
  const { db } = store;
  const vault = await unlockVault(db, settings);
  const bus = new Bus(store.notices);
  const jobs = new Jobs(log);
  const audit = new AuditLog(store, bus, vault);
  const live = new Live(db, () => readConfig(db, vault, settings.policy.localDefault));

  await live.refresh();
  jobs.every("lease", CHECK_MS, () => live.refresh());
  for (const topic of ["config", "identity", "session"] as const) {
    bus.subscribe(topic, () => jobs.run("lease", () => live.refresh()));
  }

  async function close(): Promise<void> {
    await jobs.finish();
    await audit.close();
    await store.close();
  }
  return { settings, log, store, db, bus, jobs, vault, audit, live, close };
}
