import { getRequestListener } from "@hono/node-server";
import type { ClientOptions } from "@modelcontextprotocol/client";
import { createMcpHandler, type McpHttpHandler } from "@modelcontextprotocol/server";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { textOf } from "@/e2e/support/mcp";
import { listenOnLoopback } from "@/e2e/support/mcp-http";
import { packagePath } from "@/lib/base/package-root";
import { type GatewayServer, STATELESS_CLIENT, startGatewayServer, toolNames } from "./testing/gateway";

const PROGRAM = packagePath("e2e/support/stateless-server.mjs");
const CLIENTS: Record<string, ClientOptions> = {
  "2025-06-18": { supportedProtocolVersions: ["2025-06-18"] },
  "2025-11-25": {},
  "2026-07-28": STATELESS_CLIENT,
};

let server: GatewayServer;
let handler: McpHttpHandler;
let http: Awaited<ReturnType<typeof listenOnLoopback>>;

beforeAll(async () => {
  handler = createMcpHandler((await import(PROGRAM)).statelessServer, { legacy: "reject" });
  http = await listenOnLoopback(getRequestListener((request) => handler.fetch(request)));
  server = await startGatewayServer();
  await server.publish("http-2026", { url: http.url });
  await server.publish("stdio-2026", { command: process.execPath, args: [PROGRAM, "--only"] });
  await server.publish("stdio-both", { command: process.execPath, args: [PROGRAM] });
  await server.counting("stdio-2025");
  await server.counting("stdio-2025-06", { env: { REVISION: "2025-06-18" } });
});
afterAll(() => server.close().finally(http.close));

describe.each(Object.entries(CLIENTS))("a %s client", (revision, options) => {
  test.each(["http-2026", "stdio-2026", "stdio-both"])("lists, calls and reads at %s", async (app) => {
    const client = await server.alice.connect(`/mcp/${app}`, options);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(await toolNames(client)).toEqual(["locate", "confirm"]);
    const onprogress = vi.fn();
    const result = await client.callTool({ name: "locate", arguments: { region: "Tromsø" } }, { onprogress });
    expect(result).toMatchObject({ content: [{ text: "Tromsø" }], structuredContent: { region: "Tromsø" } });
    expect(onprogress).toHaveBeenCalledOnce();
    expect((await client.readResource({ uri: "note://one" })).contents).toEqual([
      { uri: "note://one", text: "A note." },
    ]);
  });

  test.each(["stdio-2025", "stdio-2025-06"])(
    "calls %s, which gets no field of a later revision",
    async (app) => {
      const client = await server.alice.connect("/mcp", options);
      const { params } = JSON.parse(
        textOf(await client.callTool({ name: `${app}__request`, arguments: {} })),
      );
      expect(params).toEqual({ name: "request", arguments: {} });
    },
  );
});

describe("in the stateless revision", () => {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { elicitation: { form: {} } },
  };
  const post = (app: string, method: string, params: Record<string, unknown>, headers = {}) =>
    server.alice.post(
      { id: 1, method, params: { ...params, _meta } },
      {
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": method,
        "mcp-name": String(params.name ?? params.uri),
        ...headers,
      },
      `/mcp/${app}`,
    );

  test("nothing that was filtered for a user may be kept in a shared cache", async () => {
    expect((await post("http-2026", "tools/list", {})).answer.result.cacheScope).toBe("private");
    expect((await post("http-2026", "resources/read", { uri: "note://one" })).answer.result.cacheScope).toBe(
      "private",
    );
  });

  test("a header that repeats an argument must agree with it", async () => {
    const call = { name: "locate", arguments: { region: "eu" } };
    const { status, answer } = await post("http-2026", "tools/call", call, { "mcp-param-region": "us" });
    expect([status, answer.error.code]).toEqual([400, -32020]);
  });

  test.each(["http-2026", "stdio-both"])("%s gets the client's input", async (app) => {
    const client = await server.alice.connect(`/mcp/${app}`, {
      ...STATELESS_CLIENT,
      capabilities: { elicitation: { form: {} } },
    });
    client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: {} }));
    expect(textOf(await client.callTool({ name: "confirm", arguments: {} }))).toBe('accept own "state"');
  });

  test("one approval covers a call that asks for input, and its ticket works once", async () => {
    const approve = { approvers: ["role:admin"], class: "ticket" };
    await server.rules("stdio-2026", [
      { id: "held", toolNames: { allow: ["confirm"] }, mode: "approve", approve },
    ]);
    const call = async (more = {}) =>
      (await post("stdio-2026", "tools/call", { name: "confirm", arguments: {}, ...more })).answer.result;
    await server.admin.approvals.decide({
      ref: /ticket (\S+)/.exec(textOf(await call()))![1],
      verdict: "approve",
    });
    const again = {
      requestState: (await call()).requestState,
      inputResponses: { sure: { action: "accept", content: {} } },
    };
    expect(textOf(await call({ ...again, arguments: { other: 1 } }))).toMatch(/is pending/);
    expect(textOf(await call(again))).toBe('accept own "state"');
    expect(textOf(await call(again))).toMatch(/is pending/);
  });

  test("a subscription carries the server's updates and the gateway's own changes", async () => {
    const client = await server.bob.connect("/mcp/http-2026", STATELESS_CLIENT);
    const [updated, changed] = [vi.fn(), vi.fn()];
    client.setNotificationHandler("notifications/resources/updated", updated);
    client.setNotificationHandler("notifications/tools/list_changed", changed);
    await client.listen({ toolsListChanged: true, resourceSubscriptions: ["note://one"] });
    await expect
      .poll(() => handler.notify.resourceUpdated("note://one") ?? updated.mock.lastCall?.[0].params.uri)
      .toBe("note://one");
    await server.rules("http-2026", [{ id: "no", toolNames: { deny: ["confirm"] } }]);
    await expect.poll(() => changed).toHaveBeenCalled();
    expect(await toolNames(client)).toEqual(["locate"]);
  });

  test("closing the response cancels the call", async () => {
    const app = await server.counting("cancelled");
    const client = await server.bob.connect("/mcp/cancelled", STATELESS_CLIENT);
    const abort = new AbortController();
    const call = client.callTool(
      { name: "slow", arguments: { ms: 60_000 } },
      { signal: abort.signal, onprogress: () => abort.abort() },
    );
    await expect(call).rejects.toThrow();
    await expect.poll(() => app.calls("notifications/cancelled")).toHaveLength(1);
  });
});
