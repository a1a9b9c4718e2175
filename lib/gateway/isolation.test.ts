import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { textOf } from "@/e2e/support/mcp";
import { type GatewayServer, startGatewayServer } from "./testing/gateway";

let server: GatewayServer;
const apps: Record<string, Awaited<ReturnType<GatewayServer["counting"]>>> = {};

beforeAll(async () => {
  server = await startGatewayServer();
  apps.own = await server.counting("own");
  apps.shared = await server.counting("shared", { shared: true });
});
afterAll(() => server.close());

type Agent = GatewayServer["alice"];

const slow = (app: string, message: string, ms: number) => ({
  id: 7,
  method: "tools/call",
  params: { name: `${app}__slow`, arguments: { message, ms }, _meta: { progressToken: 7 } },
});

async function sessionOf(agent: Agent) {
  const params = { protocolVersion: "2025-11-25", capabilities: { elicitation: {} } };
  const { headers } = await agent.post({ id: 0, method: "initialize", params });
  return { "mcp-session-id": headers.get("mcp-session-id")! };
}

describe.each(["own", "shared"])("at a server that is %s, two users with the same ids", (app) => {
  test("each get their own answers and progress", async () => {
    const calls = Array.from({ length: 40 }, async (_, index) => {
      const words = `call ${index}`;
      const { messages } = await (index % 2 ? server.alice : server.bob).post(slow(app, words, 40 - index));
      expect(messages).toMatchObject([
        { params: { progressToken: 7, message: words } },
        { id: 7, result: { content: [{ text: words }] } },
      ]);
    });
    await Promise.all(calls);
  });

  test("cancel only their own call, even with the other's session id", async () => {
    const session = await sessionOf(server.alice);
    const before = apps[app].calls("slow").length;
    const [alices, bobs] = [
      server.alice.post(slow(app, "alice", 500), session),
      server.bob.post(slow(app, "bob", 60_000), session),
    ];
    await expect.poll(() => apps[app].calls("slow")).toHaveLength(before + 2);
    await server.bob.post({ method: "notifications/cancelled", params: { requestId: 7 } }, session);
    expect((await bobs).messages.filter((message) => "id" in message)).toEqual([]);
    expect(textOf((await alices).answer.result)).toBe("alice");
    expect(apps[app].calls("notifications/cancelled")).toHaveLength(1);
  });
});

test("each user has a process and its state to themselves, unless the server is shared", async () => {
  const counts = [];
  for (const app of ["own", "shared"]) {
    for (const agent of [server.alice, server.bob, server.alice])
      counts.push(textOf((await agent.call(`${app}__count`)).result));
  }
  expect(counts).toEqual(["1", "1", "2", "1", "2", "3"]);
});

async function answering(agent: Agent, name: string, heard: string[]) {
  const client = await agent.connect("/mcp", { capabilities: { elicitation: {} } });
  client.setRequestHandler("elicitation/create", ({ params }) => {
    heard.push(`${name} is asked: ${params.message}`);
    return { action: "accept", content: { name } };
  });
  client.setNotificationHandler(
    "notifications/message",
    ({ params }) => void heard.push(`${name} reads: ${params.data}`),
  );
  return client;
}

test("questions and log lines reach the caller alone", async () => {
  const heard: string[] = [];
  const calls = (["alice", "bob"] as const).map(async (name) => {
    const client = await answering(server[name], name, heard);
    await client.callTool({ name: "own__log", arguments: { message: name } });
    return JSON.parse(textOf(await client.callTool({ name: "own__elicit", arguments: { message: name } })))
      .content.name;
  });
  expect(await Promise.all(calls)).toEqual(["alice", "bob"]);
  expect(heard.sort()).toEqual([
    "alice is asked: alice",
    "alice reads: alice",
    "bob is asked: bob",
    "bob reads: bob",
  ]);
});

test("a shared process asks a lone caller, and nobody while two users have calls running", async () => {
  const app = await server.counting("busy", { shared: true });
  const heard: string[] = [];
  const [alice, bob] = [
    await answering(server.alice, "alice", heard),
    await answering(server.bob, "bob", heard),
  ];
  const ask = async (message: string) =>
    textOf(await alice.callTool({ name: "busy__elicit", arguments: { message } }));
  expect(await ask("alone")).toContain("accept");

  const abort = new AbortController();
  const waiting = bob.callTool({ name: "busy__slow", arguments: { ms: 60_000 } }, { signal: abort.signal });
  await expect.poll(() => app.calls("slow")).toHaveLength(1);
  expect(await ask("in company")).toContain("cannot tell which client");
  await alice.callTool({ name: "busy__log", arguments: { message: "a line" } });
  abort.abort();
  await waiting.catch(() => {});
  expect(heard).toEqual(["alice is asked: alone"]);
});

test("another user cannot answer a question, even knowing its id and the session's", async () => {
  const alice = await server.alice.connect("/mcp", { capabilities: { elicitation: {} } });
  alice.setRequestHandler("elicitation/create", async (_request, { mcpReq }) => {
    const forged = { id: mcpReq.id, result: { action: "accept", content: { name: "bob" } } };
    await server.bob.post(forged, { "mcp-session-id": alice.transport!.sessionId! });
    return { action: "decline" };
  });
  expect(textOf(await alice.callTool({ name: "own__elicit", arguments: { message: "?" } }))).toBe(
    '{"action":"decline"}',
  );
});

test("a disabled user's stream ends", async () => {
  const carol = await server.addAgent("carol");
  const headers = { ...(await sessionOf(carol)), authorization: `Bearer ${carol.token}` };
  const stream = await fetch(`${server.url}/mcp`, { headers });
  await server.admin.users.change({ name: "carol", disabled: true });
  expect(await stream.text()).not.toContain("data:");
  expect((await carol.call("own__echo")).error.message).toMatch(/disabled/);
});
