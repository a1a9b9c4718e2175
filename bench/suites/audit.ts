import { type Server, startServer } from "@/e2e/support/server";
import { newId } from "@/lib/base/id";
import { ask, PATIENTLY } from "@/lib/machine/server";
import { decisionEntry } from "@/lib/protocol/audit-entry";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { type Suite, time } from "../measure";
import { recordedCall } from "../recorded-decisions";

const BATCH = 500;

/** Uploads so many records as a machine's spool would. Resolves to the milliseconds that the server took. */
async function upload(server: Server, count: number): Promise<number> {
  const machine = { token: await server.token("admin", "enroll"), name: "bench", platform: "bench" };
  const { credential } = await ask({ server: server.url }, "enroll", machine, PATIENTLY);
  const spool = newId();
  const decision = { effect: "allow", gates: [], serverCheck: false, classify: false } as const;
  let elapsed = 0;
  for (let sent = 0; sent < count; sent += BATCH) {
    const records = Array.from({ length: BATCH }, (_, index) => {
      const entry = decisionEntry({ ...recordedCall(sent + index), decision, privacy: "masked" });
      const text = JSON.stringify({ id: newId(), at: Date.now(), decision: { ...entry, source: "hook" } });
      return { seq: sent + index + 1, text };
    });
    elapsed += await time(() =>
      ask({ server: server.url, credential }, "upload", { spool, records }, PATIENTLY),
    );
  }
  return elapsed;
}

const suite: Suite = async (report) => {
  for (const dialect of TEST_DIALECTS) {
    for (const count of [10_000, 100_000]) {
      const server = await startServer({ dialect });
      const rate = (name: string, ms: number) =>
        report({
          name: `${name}, ${count.toLocaleString("en")} records, ${dialect}`,
          value: (count / ms) * 1000,
          unit: "records/s",
        });
      try {
        rate("upload", await upload(server, count));
        rate("strazactl audit verify", await time(() => server.ctl(["audit", "verify"])));
        rate("strazactl audit export", await time(() => server.ctl(["audit", "export"])));
      } finally {
        await server.close();
      }
    }
  }
};

export default suite;
