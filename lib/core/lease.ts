import { randomUUID } from "node:crypto";
import type { Core } from "./core";

const holder = randomUUID();

/** Takes or extends a job's lease. While it lasts, no other replica gets it. */
export async function holdLease({ db, store }: Core, name: string, seconds: number): Promise<boolean> {
  const now = await store.now();
  const until = new Date(now.getTime() + seconds * 1000);
  const changed = await db.$executeRaw`
    INSERT INTO "JobLease" ("name", "holder", "until") VALUES (${name}, ${holder}, ${until})
    ON CONFLICT ("name") DO UPDATE SET "holder" = ${holder}, "until" = ${until}
    WHERE "JobLease"."holder" = ${holder} OR "JobLease"."until" <= ${now}`;
  return changed === 1;
}
