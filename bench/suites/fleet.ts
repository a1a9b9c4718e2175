import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "undici";
import { document } from "@/e2e/support/documents";
import { type Server, startServer } from "@/e2e/support/server";
import { packagePath } from "@/lib/base/package-root";
import { ask, PATIENTLY } from "@/lib/machine/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { load, percentile, type Suite, time } from "../measure";

const ARRIVAL_MS = 5000;
const CALLS_EACH = 10;
const PAUSE_MS = 1000;

/** Each agent is a user of its own, on a machine of its own. */
async function enrolFleet(server: Server, size: number): Promise<string[]> {
  const echo = {
    command: process.execPath,
    args: [packagePath("bench/gateway/echo-server.mjs"), "20"],
    shared: true,
  };
  await server.apply(
    document("App", "echo", echo) + document("Role", "dev", { access: [{ app: "echo", tools: ["*"] }] }),
  );
  const credentials: string[] = [];
  await load(size, 4, async (index) => {
    const { name } = await server.admin.users.create({
      name: `agent-${index}`,
      type: "agent",
      sponsor: "admin",
      roles: ["dev"],
    });
    const machine = { token: await server.token(name, "enroll"), name, platform: "bench" };
    credentials.push((await ask({ server: server.url }, "enroll", machine, PATIENTLY)).credential);
  });
  return credentials;
}

/** The agents arrive evenly, each on its own connection. Each checks in, and then calls a tool once a second. */
async function runFleet(url: string, credentials: string[]) {
  const seen = { checkIns: [] as number[], calls: [] as number[], errors: 0 };
  async function agent(credential: string, index: number) {
    await sleep((index / credentials.length) * ARRIVAL_MS);
    const client = new Client(url);
    const post = async (path: string, bearer: string, body: object) => {
      const headers = {
        authorization: `Bearer ${bearer}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      };
      return (
        await client.request({ path, method: "POST", headers, body: JSON.stringify(body) })
      ).body.text();
    };
    let token = "";
    const checkIn = async () => {
      ({ token } = JSON.parse(await post("/api/agent/check-in", credential, { attestation: "advisory" })));
    };
    seen.checkIns.push(await time(checkIn));
    for (let id = 0; id < CALLS_EACH; id++) {
      await sleep(PAUSE_MS);
      const params = { name: "echo__echo", arguments: { message: `${index}-${id}`, repeat: 1 } };
      const call = async () => {
        const text = await post("/mcp", token, { jsonrpc: "2.0", id, method: "tools/call", params });
        if (!text.includes(`"text":"${index}-${id}"`)) seen.errors++;
      };
      seen.calls.push(await time(call));
    }
    await client.close();
  }
  await Promise.all(
    credentials.map((credential, index) => agent(credential, index).catch(() => seen.errors++)),
  );
  return seen;
}

const peakMiB = (pid: number): number =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;

const suite: Suite = async (report) => {
  for (const dialect of TEST_DIALECTS) {
    const server = await startServer({ dialect });
    try {
      const credentials = await enrolFleet(server, 1000);
      for (const size of [100, 1000]) {
        // Nothing is cached from the enrolment or the smaller fleet, and peak memory starts over.
        await server.restart();
        const { checkIns, calls, errors } = await runFleet(server.url, credentials.slice(0, size));
        const what = `${size.toLocaleString("en")} agents, ${dialect}`;
        const latency = (name: string, samples: number[]) =>
          report({
            name: `${name} p99, ${what}`,
            value: percentile(samples, 0.99),
            unit: "ms",
            note: `median ${percentile(samples, 0.5).toFixed(1)} ms`,
          });
        latency("check-in", checkIns);
        latency("gateway call", calls);
        report({ name: `failed calls, ${what}`, value: errors, unit: "errors" });
        if (process.platform === "linux")
          report({ name: `peak memory, ${what}`, value: peakMiB(server.pid()), unit: "MiB" });
      }
    } finally {
      await server.close();
    }
  }
};

export default suite;
