import { setTimeout as sleep } from "node:timers/promises";
import { Agent, request } from "undici";
import { publishGates } from "@/e2e/support/approvals";
import { PASSWORD, type Server, startServer } from "@/e2e/support/server";
import { allPages } from "@/lib/base/each-page";
import { maskSecrets } from "@/lib/masking/mask";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { load, median, percentile, type Suite, time } from "../measure";

const WAITING = 1000;
const DECISIONS = 100;
/** Under the limits of 16 waiting calls for a session and 100 pending requests for a user. */
const CALLS_A_SESSION = 15;
const SESSIONS_A_USER = 6;

const clock = (): number => performance.timeOrigin + performance.now();

async function prepare(server: Server) {
  await publishGates(server, server.adminHome.home);
  await server.admin.users.create({ name: "bob", password: PASSWORD, roles: ["release-approvers"] });
  const tokens: string[] = [];
  while (tokens.length * CALLS_A_SESSION < WAITING + DECISIONS) {
    const name = `dev${tokens.length}`;
    await server.admin.users.create({ name, roles: ["dev"] });
    for (let each = 0; each < SESSIONS_A_USER; each++) tokens.push(await server.token(name, "gateway"));
  }
  const dispatcher = new Agent();
  const bob = await server.apiAs("bob");

  /** Resolves once the call's headers arrive, with the time at which its result will have. */
  async function send(tool: string, id: number) {
    const { body } = await request(`${server.url}/mcp`, {
      dispatcher,
      method: "POST",
      headers: {
        authorization: `Bearer ${tokens[Math.floor(id / CALLS_A_SESSION)]}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id,
        method: "tools/call",
        params: { name: `counting__${tool}`, arguments: { id } },
      }),
    });
    return {
      answered: body.text().then(
        (text) => ({ text, at: clock() }),
        () => ({ text: "", at: 0 }),
      ),
    };
  }
  type Held = Awaited<ReturnType<typeof send>>;

  /** Approves a held call. Returns the time to the tool's result, from the stored decision and from sending it. */
  async function approve(ref: string, { answered }: Held) {
    const sentAt = clock();
    await bob.approvals.decide({ ref, verdict: "approve" });
    const { text, at } = await answered;
    if (!text.includes('"text":"held"')) throw new Error(`The approved call did not run: ${text}`);
    const [vote] = (await bob.approvals.get({ ref })).votes;
    await sleep(5);
    return { resumed: at - vote.at.getTime(), whole: at - sentAt };
  }

  /** The pending requests by the `id` argument of their calls. */
  async function pendingRefs() {
    const pending = await allPages((cursor) => bob.approvals.list({ stage: "pending", cursor, limit: 500 }));
    return new Map(pending.map(({ summary, ref }) => [Number(summary.slice("id: ".length)), ref]));
  }
  return { bob, send, approve, pendingRefs, close: () => dispatcher.destroy() };
}

const suite: Suite = async (report) => {
  for (const dialect of TEST_DIALECTS) {
    const server = await startServer({ dialect });
    const { bob, send, approve, pendingRefs, close } = await prepare(server);
    try {
      const alone = [];
      for (let id = 0; id < DECISIONS; id++) {
        const held = await send("held", id);
        alone.push(await approve((await pendingRefs()).get(id)!, held));
      }

      const held: Awaited<ReturnType<typeof send>>[] = [];
      const opening = await load(WAITING + DECISIONS, 16, async (id) => {
        held[id] = await send("held", id);
      });
      const refs = await pendingRefs();
      if (refs.size !== held.length) throw new Error(`Only ${refs.size} calls are waiting.`);
      const crowded = [];
      for (let each = 0; each < DECISIONS; each++)
        crowded.push(await approve(refs.get(each * 11)!, held[each * 11]));

      for (const [measure, name] of [
        ["resumed", "decision to the tool's result"],
        ["whole", "sending the decision to the tool's result"],
      ] as const) {
        const samples = crowded.map((sample) => sample[measure]);
        report({
          name: `${name}, ${WAITING} calls waiting, ${dialect}`,
          value: median(samples),
          unit: "ms",
          beside: { name: "one call waiting", value: median(alone.map((sample) => sample[measure])) },
          note: `p95 ${percentile(samples, 0.95).toFixed(1)} ms`,
        });
      }
      report({ name: `holding calls, 16 in flight, ${dialect}`, value: opening.perSecond, unit: "calls/s" });
      const { latencies } = await load(20, 1, () => bob.approvals.list({ scope: "waiting" }));
      report({ name: `an inbox page, ${WAITING} pending, ${dialect}`, value: median(latencies), unit: "ms" });
    } finally {
      await close();
      await server.close();
    }
  }

  const line = 'const response = await fetch(url, { headers: { token: "abc123def456" }, key: page.id });\n';
  const masking = (mebibytes: number) =>
    time(() => maskSecrets(line.repeat((mebibytes * 2 ** 20) / line.length)));
  report({
    name: "masking 10 MiB with a secret on each line",
    value: await masking(10),
    unit: "ms",
    beside: { name: "ten times 1 MiB", value: 10 * (await masking(1)) },
  });
};

export default suite;
