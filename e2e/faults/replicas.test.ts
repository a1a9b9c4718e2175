import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { scratchDatabase } from "@/lib/store/testing/databases";
import { findPostgres, type ScratchPostgres, startScratchPostgres } from "@/scripts/postgres";
import { runsSuite } from "../support/suites";
import { expectIntact, FAULTS, startReplica } from "./cluster";
import { prepareTraffic } from "./traffic";

describe.runIf(runsSuite("postgres"))("two replicas on a PostgreSQL of their own", () => {
  let postgres: ScratchPostgres;
  beforeAll(async () => {
    postgres = await startScratchPostgres(findPostgres()!);
  });
  afterAll(() => postgres.remove());

  async function startCluster() {
    const database = await scratchDatabase("postgresql", postgres.url);
    const replicas = await Promise.all([startReplica(database), startReplica(database)]);
    const stopAll = () => Promise.all(replicas.map((replica) => replica.kill()));
    const traffic = await prepareTraffic(replicas.map(({ url }) => url));
    onTestFinished(() => traffic.stop(stopAll).then(database.remove));
    return { database, replicas, traffic, stopAll };
  }

  test("a call held on one resumes on a decision at the other, and both outlast their database", async () => {
    const { replicas, traffic } = await startCluster();
    const [{ url }] = replicas;
    const [, other] = traffic.admins;
    async function held(n: number) {
      const answer = traffic.call("write", n, url);
      const pending = async () => (await other.approvals.list({ stage: "pending" })).items;
      await expect.poll(pending).toHaveLength(1);
      return { answer, ref: (await pending())[0].ref };
    }
    const ready = async () => (await fetch(`${url}/readyz`)).status;

    const first = await held(1);
    await other.approvals.decide({ ref: first.ref, verdict: "approve" });
    expect(await first.answer).toBe("ran");

    await postgres.stop("immediate");
    const outOfReach =
      "Straza: this call needs an approval, and the Straza server could not reach its database to check for one, so the call did not run. Denied (fail-closed). Retry the call in a moment, and if this keeps happening ask your Straza administrator to check the server's database connection.";
    expect(await traffic.call("write", 2, url)).toBe(outOfReach);
    expect(await traffic.call("read", 3, url)).toMatch(/^Straza: .*did not run/);
    await expect.poll(ready).toBe(503);
    expect(await traffic.call("write", 2, url)).toBe(outOfReach);
    expect((await fetch(`${url}/healthz`)).status).toBe(200);

    await postgres.start();
    await expect.poll(ready).toBe(200);
    expect(await traffic.call("read", 4, url)).toBe("ran");

    // A replica that is told to stop answers its held call, and the other one finishes the job.
    const second = await held(5);
    await replicas[0].kill("SIGTERM");
    expect(await second.answer).toMatch(new RegExp(`^Straza: approval pending \\(ref ${second.ref}\\)`));
    await other.approvals.decide({ ref: second.ref, verdict: "approve" });
    expect(await traffic.call("write", 5, replicas[1].url)).toBe("ran");
  });

  test("nothing is lost or run twice while replicas are killed and the database crashes", {
    timeout: 120_000 + FAULTS * 30_000,
  }, async () => {
    const { database, replicas, traffic, stopAll } = await startCluster();
    const faults = [
      replicas[0].crash,
      () => postgres.stop("immediate").then(postgres.start),
      replicas[1].crash,
      () => Promise.all(replicas.map((replica) => replica.crash())),
      () => postgres.stop("fast").then(postgres.start),
    ];
    traffic.start();
    for (let fault = 0; fault < FAULTS; fault++) {
      await traffic.flows();
      // Lands each fault at another point of the work in flight.
      await sleep((fault * 37) % 100);
      await faults[fault % faults.length]();
    }
    await traffic.flows();
    await traffic.stop(stopAll);
    await expectIntact(database, traffic);
  });
});
