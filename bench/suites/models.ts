import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { document } from "@/e2e/support/documents";
import { startServer } from "@/e2e/support/server";
import { packagePath } from "@/lib/base/package-root";
import { publishProviders } from "@/lib/budgets/testing/provider";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { alternate, load, type Suite } from "../measure";

const TURN =
  'Here is the file:\n\n```ts\nexport const greeting = "héllo";\nconsole.log(greeting, [1, 2.5]);\n```\n'.repeat(
    10,
  );

/** A conversation of about that many kilobytes. Claude Code's first request has about 100. */
function conversation(kilobytes: number): Buffer {
  const messages = Array.from({ length: kilobytes }, (_, turn) => ({
    role: turn % 2 ? "assistant" : "user",
    content: [{ type: "text", text: TURN }],
  }));
  return Buffer.from(JSON.stringify({ model: "claude-haiku-4-5", max_tokens: 4096, stream: true, messages }));
}

/** Returns a function that makes one streamed call, and gives the milliseconds to its first byte. */
function caller(pool: Pool, path: string, key: string) {
  return async (body: Buffer) => {
    const start = performance.now();
    const answer = await pool.request({ path, method: "POST", headers: { "x-api-key": key }, body });
    if (answer.statusCode !== 200) throw new Error(await answer.body.text());
    let first = 0;
    for await (const _ of answer.body) first ||= performance.now() - start;
    return first;
  };
}

const suite: Suite = async (report) => {
  const provider = fork(packagePath("bench/scripted-provider.ts"));
  const [providerUrl] = await once(provider, "message");
  for (const dialect of TEST_DIALECTS) {
    const server = await startServer({ dialect });
    const pools = { direct: new Pool(providerUrl), proxied: new Pool(server.url) };
    try {
      await publishProviders(server.admin, providerUrl);
      const budgets = ["run", "agent", "workspace"].map((scope) =>
        document("Budget", scope, { scope, period: "month", limit: { usd: 100_000 } }),
      );
      await server.apply(budgets.join(""));
      await server.ctl(["users", "create", "alice", "--role", "models"]);
      const direct = caller(pools.direct, "/v1/messages", "none");
      const proxied = caller(
        pools.proxied,
        "/llm/claude/v1/messages",
        await server.token("alice", "gateway"),
      );

      const small = conversation(1);
      const busy = async (call: typeof direct) => (await load(1000, 32, () => call(small))).perSecond;
      await busy(proxied);
      report({
        name: `Streamed calls, 32 in flight, three budgets (${dialect})`,
        value: await busy(proxied),
        unit: "calls/s",
        beside: { name: "direct", value: await busy(direct) },
      });

      for (const kilobytes of [1, 100, 1000]) {
        const body = conversation(kilobytes);
        const firstByte = await alternate(kilobytes < 1000 ? 80 : 30, {
          // An agent reads one answer before it asks again, so each call meets idle processes.
          direct: () => sleep(15).then(() => direct(body)),
          proxied: () => sleep(15).then(() => proxied(body)),
        });
        report({
          name: `First streamed byte, ${kilobytes} KB request, three budgets (${dialect})`,
          value: firstByte.proxied,
          unit: "ms",
          beside: { name: "direct", value: firstByte.direct },
          note: `adds ${(firstByte.proxied - firstByte.direct).toFixed(2)} ms`,
        });
      }
    } finally {
      await Promise.all([pools.direct.close(), pools.proxied.close(), server.close()]);
    }
  }
  provider.disconnect();
};

export default suite;
