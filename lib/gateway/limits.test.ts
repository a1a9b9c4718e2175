import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { LIMITS } from "@/lib/base/limits";
import { META, STATELESS_REVISION } from "@/lib/protocol/mcp/revisions";
import { newSessionId } from "./serve/clients";
import { type GatewayServer, startGatewayServer } from "./testing/gateway";
import { scriptedServer } from "./testing/http-server";
import { listeningClient } from "./testing/tasks";

type Agent = GatewayServer["alice"];

let server: GatewayServer;
let remote: Awaited<ReturnType<typeof scriptedServer>>;

beforeAll(async () => {
  [server, remote] = await Promise.all([
    startGatewayServer(),
    scriptedServer({
      "server/discover": () => ({
        supportedVersions: [STATELESS_REVISION],
        capabilities: { resources: { subscribe: true } },
      }),
    }),
  ]);
  delete remote.handlers.initialize;
  await server.publish("news", { url: remote.url });
});
afterAll(() => server.close().finally(remote.close));

/** A response that is collected as garbage has its stream closed. The server ends these when it stops. */
const kept: Response[] = [];

async function open({ token }: Agent, headers: Record<string, string>, body?: object) {
  const closing = new AbortController();
  const response = await fetch(`${server.url}/mcp`, {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: { authorization: `Bearer ${token}`, ...headers },
    signal: closing.signal,
  });
  kept.push(response);
  return { response, status: response.status, close: () => closing.abort() };
}

const stream = (agent: Agent, session = newSessionId("")) => open(agent, { "mcp-session-id": session });

function listen(agent: Agent, count: number, from = 0) {
  const method = "subscriptions/listen";
  const resourceSubscriptions = Array.from({ length: count }, (_, index) => `news://${from + index}`);
  const _meta = { [META.version]: STATELESS_REVISION, [META.capabilities]: {} };
  const body = { jsonrpc: "2.0", id: 1, method, params: { notifications: { resourceSubscriptions }, _meta } };
  return open(agent, { "mcp-protocol-version": STATELESS_REVISION, "mcp-method": method }, body);
}

test("a user's streams are limited, whatever their kind, and nobody else's count", async () => {
  const carol = await server.addAgent("carol");
  const session = newSessionId("");
  await stream(carol, session);
  const opened = await Promise.all(Array.from({ length: LIMITS.streamsPerUser + 1 }, () => stream(carol)));
  const refused = opened.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(2);
  expect(await refused[0].response.text()).toContain("Straza: You have 256 streams open");
  expect((await listen(carol, 0)).status).toBe(429);
  // A client that connects again takes its own place.
  expect([(await stream(carol, session)).status, (await stream(server.bob)).status]).toEqual([200, 200]);
  opened.find(({ status }) => status === 200)!.close();
  await expect.poll(async () => (await stream(carol)).status).toBe(200);
});

test("a user's subscriptions are limited across their streams, and a refused stream keeps none", async () => {
  const limit = LIMITS.subscriptionsPerUser;
  const tooMany = await listen(server.alice, limit + 1);
  expect([tooMany.status, await tooMany.response.text()]).toEqual([
    429,
    expect.stringContaining("limit of 1000 subscriptions"),
  ]);
  const before = remote.count("subscriptions/listen");
  expect((await listen(server.alice, limit - 1)).status).toBe(200);
  expect((await listen(server.alice, 2, limit)).status).toBe(429);
  expect([(await listen(server.alice, 1)).status, (await listen(server.bob, 2)).status]).toEqual([200, 200]);
  // The server is sent the list once for a burst, and not once for each resource.
  expect(remote.count("subscriptions/listen") - before).toBeLessThan(100);
});

test("a user's processes or sessions at one App are limited, and the stalest makes way", async () => {
  const plain = await scriptedServer();
  onTestFinished(() => void plain.close());
  await server.publish("rooted", { url: plain.url, roots: true });
  const sessions = Array.from({ length: LIMITS.serversPerUserAndApp + 1 }, () => newSessionId("r"));
  for (const session of sessions) {
    const call = { id: 1, method: "tools/call", params: { name: "rooted__run" } };
    expect((await server.bob.post(call, { "mcp-session-id": session })).text).toContain("ran");
  }
  const kept = server.gateway.parts.pool.of("rooted").map(({ client }) => client?.key);
  expect(kept).toEqual(sessions.slice(1).map((session) => `bob ${session}`));
});

test("a server that is too slow for a merged list joins it once it has answered, and its client hears", async () => {
  const waiting: (() => void)[] = [];
  const slow = await scriptedServer({
    initialize: () => ({ protocolVersion: "2025-11-25", capabilities: { prompts: {} } }),
    "prompts/list": ({ id }, _request, response) =>
      void waiting.push(() => {
        const answer = { jsonrpc: "2.0", id, result: { prompts: [{ name: "late" }] } };
        response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
      }),
  });
  onTestFinished(() => void slow.close());
  await server.publish("slow", { url: slow.url });
  const { client, heard } = await listeningClient(server, server.bob, "/mcp");
  expect((await client.listPrompts()).prompts).toEqual([]);
  waiting[0]();
  await expect.poll(() => heard).toEqual([{ method: "notifications/prompts/list_changed" }]);
  expect((await client.listPrompts()).prompts).toEqual([{ name: "slow__late" }]);
});
