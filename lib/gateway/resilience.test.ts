import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { isRunning, textOf } from "@/e2e/support/mcp";
import { serveSessions } from "@/e2e/support/mcp-http";
import { type GatewayServer, startGatewayServer, toolNames } from "./testing/gateway";
import { scriptedServer } from "./testing/http-server";

let server: GatewayServer;
beforeAll(async () => {
  server = await startGatewayServer();
});
afterAll(() => server.close());

const said = async (tool: string, args?: object) => textOf((await server.alice.call(tool, args)).result);

async function scripted(name: string, handlers?: Parameters<typeof scriptedServer>[0], spec = {}) {
  const upstream = await scriptedServer(handlers);
  onTestFinished(upstream.close);
  await server.publish(name, { url: upstream.url, ...spec });
  return upstream;
}

test("a server that hangs delays neither another server nor the tool list", async () => {
  await server.counting("healthy");
  const hung = await scripted("hung");
  hung.handlers.initialize = () => undefined;
  let settled = false;
  const waiting = said("hung__run").finally(() => {
    settled = true;
  });
  await expect.poll(() => hung.count("initialize")).toBe(3);
  expect(await toolNames(await server.alice.connect())).toEqual(
    expect.arrayContaining(["healthy__echo", "hung__run"]),
  );
  expect(await said("healthy__echo", { message: "still here" })).toBe("still here");
  expect(settled).toBe(false);
  hung.close();
  expect(await waiting).toMatch(/"hung" is unavailable, so the call did not run/);
  expect(await server.admin.apps.get({ name: "hung" })).toMatchObject({ health: "failing" });
});

test("a call during which the process dies is not sent again, and the next call restarts it", async () => {
  const app = await server.counting("crashing");
  expect(await said("crashing__crash")).toMatch(/process ended \(exit code 3\)\. The call may have run/);
  expect(await said("crashing__count")).toBe("1");
  expect(app.calls("crash")).toHaveLength(1);
  expect(await server.admin.apps.get({ name: "crashing" })).toMatchObject({ health: "healthy" });
});

test("a server that keeps failing is tried less and less often, and is used again once it recovers", async () => {
  const flaky = await scripted("flaky");
  const { initialize } = flaky.handlers;
  flaky.handlers.initialize = (_message, _request, response) => void response.writeHead(401).end();
  const before = flaky.count("initialize");
  for (let call = 0; call < 30; call++)
    expect(await said("flaky__run")).toMatch(/did not run: it refused its credentials/);
  expect(flaky.count("initialize") - before).toBeLessThan(10);
  flaky.handlers.initialize = initialize;
  await expect.poll(() => said("flaky__run")).toBe("ran");
});

test("a call that outlasts its time limit is cancelled at the server", async () => {
  const app = await server.counting("slow", { limits: { timeoutSeconds: 0.1 } });
  expect(await said("slow__slow", { ms: 60_000 })).toMatch(/no answer within 0.1 s\. The call may have run/);
  await expect.poll(() => app.calls("notifications/cancelled")).toHaveLength(1);
});

test("a session that the server forgot is renewed, and each call runs once", async () => {
  let runs = 0;
  const upstream = await serveSessions(() => {
    const forgetful = new McpServer({ name: "forgetful", version: "1" });
    forgetful.registerTool("run", {}, () => ({ content: [{ type: "text", text: String(++runs) }] }));
    return forgetful;
  });
  onTestFinished(upstream.close);
  await server.publish("forgetful", { url: upstream.url });
  await said("forgetful__run");
  upstream.sessions.clear();
  const answers = await Promise.all(Array.from({ length: 5 }, () => said("forgetful__run")));
  expect(answers.sort()).toEqual(["2", "3", "4", "5", "6"]);
  expect(upstream.sessions.size).toBe(1);
});

test("a call whose connection breaks, or that gets a 5xx, is never sent again", async () => {
  const upstream = await scripted("broken", {
    "tools/call": (_message, request) => void request.socket.destroy(),
  });
  expect(await said("broken__run")).toContain("The call may have run");
  upstream.handlers["tools/call"] = (_message, _request, response) => void response.writeHead(502).end();
  expect(await said("broken__run")).toContain("HTTP 502. The call may have run");
  expect(upstream.count("tools/call")).toBe(2);
});

test("a response that the server ends early is picked up from its last event", async () => {
  let id: unknown;
  const stream = { "content-type": "text/event-stream" };
  const upstream = await scripted("resumed", {
    "tools/call"(message, _request, response) {
      id = message.id;
      response.writeHead(200, stream).end("id: first\nretry: 1\ndata:\n\n");
    },
    GET(_message, { headers }, response) {
      if (headers["last-event-id"] !== "first") return void response.writeHead(405).end();
      response
        .writeHead(200, stream)
        .end(`data: {"id":${id},"result":\r\ndata: {"content":[{"text":"later"}]}}\r\n\r\n`);
    },
  });
  expect(await said("resumed__run")).toBe("later");
  expect(upstream.count("tools/call")).toBe(1);
});

test("a cursor that comes round again ends the list", async () => {
  const page = (name: string) => ({ tools: [{ name, inputSchema: { type: "object" } }], nextCursor: name });
  await scripted("circle", { "tools/list": ({ params }) => page(params.cursor === "a" ? "b" : "a") });
  expect(await toolNames(await server.alice.connect("/mcp/circle"))).toEqual(["a", "b"]);
});

test("a result past the limit is refused by naming it, and the server goes on", async () => {
  await server.counting("large");
  expect(await said("large__large", { bytes: 17 << 20 })).toContain("limit of 16 MiB");
  expect(await said("large__large", { bytes: 15 << 20 })).toHaveLength(15 << 20);
});

test("an idle process is ended with all that it started, and starts again on demand", async () => {
  await server.counting("idle");
  const pids = [JSON.parse(await said("idle__whoami")).pid, Number(await said("idle__spawn"))];
  expect(pids.map(isRunning)).toEqual([true, true]);
  server.gateway.parts.pool.of("idle")[0].usedAt -= server.core.settings.apps.idleSeconds * 1000;
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect(await said("idle__count")).toBe("1");
});
