import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { ApiClient } from "@/lib/api/router";
import { newId } from "@/lib/base/id";
import { canonicalJson } from "@/lib/base/json";
import { apiClient } from "@/lib/cli/api-client";
import type { Vault } from "@/lib/keys/vault";
import { ask } from "@/lib/machine/server";
import { document } from "../support/documents";
import { postMcp } from "../support/mcp";
import { listenOnLoopback } from "../support/mcp-http";
import { PASSWORD } from "../support/server";

/** An MCP server that outlives every fault, and remembers each call that reached it. */
async function startUpstream() {
  const ran: { tool: string; n: number }[] = [];
  const tools = ["read", "write"].map((name) => ({ name, inputSchema: { type: "object" } }));
  const http = await listenOnLoopback(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const { id, method, params } = await json(request).catch(() => ({}));
    if (id === undefined) return void response.writeHead(202).end();
    if (method === "tools/call") ran.push({ tool: params.name, n: params.arguments.n });
    const result = {
      initialize: {
        protocolVersion: "2025-11-25",
        capabilities: { tools: {} },
        serverInfo: { name: "up", version: "1" },
      },
      "tools/list": { tools },
      "tools/call": { content: [{ type: "text", text: "ran" }] },
      ping: {},
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: "Method not found" } };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
  });
  return { ...http, ran };
}

/** Agents, an approver and a machine, each of which goes on trying whatever happens to the servers. */
export async function prepareTraffic(urls: string[]) {
  const upstream = await startUpstream();
  const { token: login } = await apiClient(urls[0]).auth.login({ name: "admin", password: PASSWORD });
  const admins: ApiClient[] = urls.map((url) => apiClient(url, login));
  const [admin] = admins;
  const approve = { approvers: ["role:admin"], timeoutSeconds: 600, retryTTLSeconds: 600 };
  await admin.documents.apply({
    text:
      document("App", "up", { url: upstream.url }) +
      document("Role", "dev", { access: [{ app: "up", tools: ["*"] }] }) +
      document("PolicySet", "writes", {
        rules: [{ id: "write", toolNames: { allow: ["write"] }, mode: "approve", approve }],
      }),
  });
  await admin.users.create({ name: "alice", roles: ["dev"] });
  const mint = async (kind: "gateway" | "enroll") =>
    (await admin.tokens.create({ user: "alice", kind })).secret;
  const token = await mint("gateway");
  const { credential } = await ask(
    { server: urls[0] },
    "enroll",
    { token: await mint("enroll"), name: "m", platform: "p" },
    { firstMs: 30_000 },
  );

  const acknowledged = { reads: 0, writes: 0, votes: new Map<string, string>(), records: [] as string[] };
  let turn = 0;
  let counter = 0;
  const anyOf = <T>(replicas: T[]) => replicas[turn++ % replicas.length];

  async function call(tool: string, n: number, url = anyOf(urls)): Promise<string> {
    const params = { name: `up__${tool}`, arguments: { n } };
    const { answer, text } = await postMcp(`${url}/mcp`, token, {
      id: ++counter,
      method: "tools/call",
      params,
    });
    return answer?.result?.content[0].text ?? text;
  }

  let write = 0;
  const spool = newId();
  let unsent: { id: string; text: string }[] = [];
  const work = {
    async read() {
      if ((await call("read", ++counter)) === "ran") acknowledged.reads++;
    },
    /** All writers make the same call, so they race for each approval. */
    async write() {
      const n = write;
      const text = await call("write", n);
      if (text === "ran") acknowledged.writes++;
      if (n === write && /^ran|denied by/.test(text)) write++;
    },
    async decide() {
      for (const { ref } of (await anyOf(admins).approvals.list({ stage: "pending" })).items) {
        const verdict = acknowledged.votes.size % 4 === 3 ? "deny" : "approve";
        await anyOf(admins).approvals.decide({ ref, verdict });
        acknowledged.votes.set(ref, verdict);
      }
    },
    async upload() {
      const id = newId();
      unsent.push({
        id,
        text: JSON.stringify({
          id,
          at: Date.now(),
          decision: { source: "hook", effect: "allow", details: {} },
        }),
      });
      const records = unsent.slice(0, 500);
      await ask({ server: anyOf(urls), credential }, "upload", { spool, records });
      acknowledged.records.push(...records.map((record) => record.id));
      unsent = unsent.slice(records.length);
    },
  };

  let running = false;
  let workers: Promise<void>[] = [];
  return {
    admins,
    call,
    start() {
      running = true;
      workers = [
        work.read,
        work.read,
        work.read,
        work.write,
        work.write,
        work.write,
        work.decide,
        work.upload,
      ].map(async (step) => {
        while (running)
          await step().then(
            () => sleep(5),
            () => sleep(50),
          );
      });
    },

    /** Resolves once every kind of work has succeeded again, which shows that the servers recovered. */
    async flows() {
      const counts = () => [acknowledged.reads, acknowledged.writes, acknowledged.records.length];
      const before = counts();
      await expect
        .poll(() => counts().map((count, kind) => count > before[kind]), { timeout: 90_000 })
        .toEqual([true, true, true]);
    },

    /** Held calls end only when their server stops, so that comes in between. */
    async stop(stopServers: () => Promise<unknown>) {
      running = false;
      await stopServers();
      await Promise.all(workers);
      upstream.close();
    },

    /** What must hold however the servers were treated. */
    expectNothingLost(records, vault: Vault) {
      const allowed = records.filter(
        ({ kind, effect, source }) => kind === "decision" && effect === "allow" && source === "gateway",
      );
      const unmatched = new Map<string, number>();
      const add = (key: string, count: number) => unmatched.set(key, (unmatched.get(key) ?? 0) + count);
      for (const { target, details } of allowed) add(`${target} ${details.digest}`, -1);
      for (const { tool, n } of upstream.ran) add(`up__${tool} ${vault.digest(canonicalJson({ n }))}`, 1);
      expect(
        [...unmatched].filter(([, runs]) => runs > 0),
        "calls that ran without a record",
      ).toEqual([]);

      const refsOf = (kind: string) => records.filter((record) => record.kind === kind).map(({ ref }) => ref);
      const writeRefs = allowed.filter(({ target }) => target === "up__write").map(({ ref }) => ref);
      const [approved, denied, used] = ["approved", "denied", "used"].map((what) =>
        refsOf(`approval.${what}`),
      );
      expect(new Set(writeRefs).size, "each approval ran one call").toBe(writeRefs.length);
      expect(new Set(used).size).toBe(used.length);
      expect(
        writeRefs.filter((ref) => !approved.includes(ref) || !used.includes(ref)),
        "calls without an approval",
      ).toEqual([]);

      const lostVotes = [...acknowledged.votes].filter(
        ([ref, verdict]) => !(verdict === "deny" ? denied : approved).includes(ref),
      );
      expect(lostVotes).toEqual([]);
      const stored = new Set(records.map(({ id }) => id));
      expect(stored.size).toBe(records.length);
      expect(acknowledged.records.filter((id) => !stored.has(id))).toEqual([]);
      expect(upstream.ran.length).toBeGreaterThanOrEqual(acknowledged.reads + acknowledged.writes);
      return `${upstream.ran.length} calls, ${acknowledged.votes.size} decisions, ${records.length} records`;
    },
  };
}
