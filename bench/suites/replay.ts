import { setTimeout as sleep } from "node:timers/promises";
import { document } from "@/e2e/support/documents";
import { countingApp, postMcp } from "@/e2e/support/mcp";
import { type Server, startServer } from "@/e2e/support/server";
import { parseDocuments } from "@/lib/documents/parse";
import { policySetsIn, policyUnder } from "@/lib/documents/table";
import { decide } from "@/lib/policy/decide";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import type { Dialect } from "@/lib/store/types";
import { type Figure, median, percentile, type Suite, time } from "../measure";
import { recordedCall, seedDecisions } from "../recorded-decisions";

const REPEATS = 10;
const SAMPLE = 10_000;

const DRAFT = document("PolicySet", "draft", {
  rules: [
    { id: "secrets", tools: ["file.read"], paths: { deny: ["**/.env"] } },
    { id: "releases", tools: ["shell.exec"], command: { allowPatterns: ["npm publish*"] }, mode: "confirm" },
  ],
});

/** Starts calling a tool every few milliseconds. The function that it returns stops that, and gives the latencies. */
function watchGateway(server: Server, token: string): () => Promise<number[]> {
  const call = {
    id: 1,
    method: "tools/call",
    params: { name: "counting__echo", arguments: { message: "hi" } },
  };
  const latencies: number[] = [];
  let watching = true;
  const done = (async () => {
    while (watching) {
      const start = performance.now();
      const { answer, text } = await postMcp(`${server.url}/mcp`, token, call);
      if (!answer?.result || answer.result.isError) throw new Error(`The call failed: ${text}`);
      latencies.push(performance.now() - start);
      await sleep(10);
    }
  })();
  return async () => {
    watching = false;
    await done;
    return latencies;
  };
}

/** Records a second when each is decided under both policies, even with reading them left out. */
async function plainRate(live: string): Promise<number> {
  const policies = [live, live + DRAFT].map((text) =>
    policyUnder("standalone", policySetsIn(parseDocuments(text))),
  );
  const calls = Array.from({ length: SAMPLE }, (_, n) => recordedCall(n));
  const pass = (): void => {
    for (const { subject, event } of calls) for (const policy of policies) decide(policy, subject, event);
  };
  pass();
  return (SAMPLE / (await time(pass))) * 1000;
}

async function measure(dialect: Dialect, records: number, report: (figure: Figure) => void): Promise<void> {
  const server = await startServer({ dialect });
  try {
    await server.kill();
    await seedDecisions(server, records / REPEATS, REPEATS);
    await server.restart();
    const access = [{ app: "counting", tools: ["echo"] }];
    await server.apply(
      document("App", "counting", countingApp(server.dataDir).spec) + document("Role", "dev", { access }),
    );
    await server.ctl(["users", "create", "kim", "--role", "dev"]);
    const token = await server.token("kim", "gateway");

    const stopIdle = watchGateway(server, token);
    await sleep(3000);
    const idle = (await stopIdle()).slice(30);
    const stopBusy = watchGateway(server, token);
    const start = performance.now();
    const result = await server.admin.policy.replay({ text: DRAFT });
    const seconds = (performance.now() - start) / 1000;
    const busy = await stopBusy();
    if (result.records < records || result.newly.deny.records === 0)
      throw new Error(`The replay missed records: ${JSON.stringify(result)}`);

    const name = `${records.toLocaleString("en")} records, ${dialect}`;
    const plain = await plainRate((await server.admin.documents.export()).text);
    const note = `${seconds.toFixed(1)} s, ${result.distinct.toLocaleString("en")} distinct`;
    report({
      name: `replay of ${name}`,
      value: result.records / seconds,
      unit: "records/s",
      beside: { name: "deciding each", value: plain },
      note,
    });
    for (const [label, pick] of [
      ["median", median],
      ["slowest", (all: number[]) => percentile(all, 1)],
    ] as const) {
      report({
        name: `  ${label} gateway call meanwhile`,
        value: pick(busy),
        unit: "ms",
        beside: { name: "idle", value: pick(idle) },
      });
    }
  } finally {
    await server.close();
  }
}

const suite: Suite = async (report) => {
  await measure("sqlite", 10_000, report);
  for (const dialect of TEST_DIALECTS) await measure(dialect, 1_000_000, report);
};
export default suite;
