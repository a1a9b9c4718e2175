import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { countingApp, textOf } from "@/e2e/support/mcp";
import { readStanding } from "@/lib/sessions/standing";
import { type GatewayServer, STATELESS_CLIENT, startGatewayServer, toolNames } from "./testing/gateway";

let server: GatewayServer;
let app: Awaited<ReturnType<GatewayServer["counting"]>>;

beforeAll(async () => {
  server = await startGatewayServer();
  const tools = ["echo", "count", "fail", "slow", "request", "verbatim", "log"];
  app = await server.counting("app", {}, { tools });
  await server.rules("app", [
    { id: "no-fail", toolNames: { deny: ["fail"] }, effect: "deny" },
    { id: "wishful", toolNames: { allow: ["crash"] }, effect: "allow" },
    {
      id: "rude",
      toolNames: { deny: ["echo"] },
      when: [{ arg: "message", equals: "rude" }],
      reason: "Be kind.",
    },
    { id: "held", toolNames: { allow: ["count"] }, mode: "approve", approve: { approvers: ["role:admin"] } },
  ]);
});
afterAll(() => server.close());

async function pendingRef() {
  const pending = () => server.core.db.approval.findFirst({ where: { state: "pending" } });
  await expect.poll(pending).not.toBeNull();
  return (await pending())!.id;
}

describe("the catalog", () => {
  test("lists what a role grants and policy may allow, under each endpoint's names", async () => {
    const own = ["echo", "count", "slow", "log", "request", "verbatim"];
    expect(await toolNames(await server.alice.connect("/mcp/app"))).toEqual(own);
    const merged = await toolNames(await server.alice.connect("/mcp", STATELESS_CLIENT));
    expect(merged.filter((name) => name.startsWith("app__"))).toEqual(own.map((name) => `app__${name}`));
  });

  test.each([
    ["denied by policy", "app__fail"],
    ["allowed by a rule but by no access row", "app__crash"],
    ["missing", "app__nothing"],
    ["built in, for a role that the user lacks", "straza__draft_submit"],
  ])("a tool that is %s is unknown, and the attempt is audited", async (_, name) => {
    expect((await server.alice.call(name)).error).toEqual({
      code: -32602,
      message: `unknown tool "${name}"`,
    });
    expect(await server.records({ target: name })).toMatchObject([{ effect: "deny", user: "alice" }]);
    expect(app.calls(name.split("__")[1])).toEqual([]);
  });

  test("a tool that is denied for some arguments gives the rule's reason for those", async () => {
    const { result } = await server.alice.call("app__echo", { message: "rude" });
    expect(result).toEqual({ isError: true, content: [{ type: "text", text: "Be kind." }] });
  });

  test("a user without the role cannot tell an App from a missing one", async () => {
    const carol = await server.addAgent("carol", []);
    for (const name of ["app", "nothing"]) {
      await expect(carol.connect(`/mcp/${name}`)).rejects.toThrow(/unknown MCP server/);
    }
  });

  test("a rule opens the approval tools, at /mcp alone", async () => {
    await server.rules("straza", [{ id: "tools", toolNames: { allow: ["approval_*"] }, effect: "allow" }]);
    expect(await toolNames(await server.alice.connect())).toContain("straza__approval_status");
    expect(await toolNames(await server.alice.connect("/mcp/app"))).not.toContain("straza__approval_status");
    const { result } = await server.alice.call("straza__approval_status", { ref: "x" });
    expect(textOf(result)).toBe("Straza: no such approval x");
  });
});

describe("a call", () => {
  test("is recorded with a digest in place of its arguments", async () => {
    expect(textOf((await server.bob.call("app__echo", { message: "private words" })).result)).toBe(
      "private words",
    );
    const record = (await server.records({ target: "app__echo" })).at(-1);
    expect(record).toMatchObject({
      effect: "allow",
      user: "bob",
      source: "gateway",
      session: server.bob.session,
    });
    expect(record?.details.digest).toMatch(/^[0-9a-f]{64}$/);
    expect(JSON.stringify(record)).not.toContain("private words");
  });

  test("does not run when its record cannot be committed", async () => {
    vi.spyOn(server.core.store, "withWriter").mockRejectedValueOnce(new Error("disk full"));
    const { result } = await server.alice.call("app__slow", { ms: 0 });
    expect(textOf(result)).toMatch(/could not reach its database to record this call.*fail-closed/);
    expect(app.calls("slow")).toEqual([]);
  });

  test("is denied in words once the lease on the policy has run out", async () => {
    await server.alice.call("app__log");
    const lapsed = vi.spyOn(server.core.live, "current").mockRejectedValue(new Error("no database"));
    const [plain, gated] = [await server.alice.call("app__log"), await server.alice.call("app__count")];
    lapsed.mockRestore();
    expect(textOf(plain.result)).toMatch(/^Straza: the server could not reach its database/);
    expect(textOf(gated.result)).toMatch(
      /^Straza: this call needs an approval, and the Straza server could not/,
    );
    expect(app.calls("log")).toHaveLength(1);
  });

  test("keeps unknown fields and number text in both directions", async () => {
    const params = '"arguments":{"n":9007199254740993,"f":1.0},"_meta":{"x/y":1e3},"extra":[-0]';
    const sent = await server.alice.post(
      `{"jsonrpc":"2.0","id":9007199254740995,"method":"tools/call","params":{"name":"app__request",${params}}}`,
    );
    expect(textOf(sent.answer.result)).toContain(`{"name":"request",${params}}`);
    expect(sent.text).toContain('"id":9007199254740995,');

    const json =
      '{"content":[],"structuredContent":{"n":9007199254740993, "s":"\\u00e9}"},"_meta":{"a":1.50},"new":1}';
    const params2 = { name: "app__verbatim", arguments: { json } };
    const { text } = await server.alice.post({ id: "a", method: "tools/call", params: params2 });
    expect(text).toBe(`{"jsonrpc":"2.0","id":"a","result":${json}}`);
  });

  test("is held with progress, and runs once when a person approves", async () => {
    const client = await server.alice.connect();
    const onprogress = vi.fn();
    const calling = client.callTool({ name: "app__count" }, { onprogress });
    const ref = await pendingRef();
    await expect.poll(() => onprogress.mock.lastCall?.[0].message).toContain(ref);
    expect(app.calls("count")).toEqual([]);
    await server.admin.approvals.decide({ ref, verdict: "approve" });
    expect(textOf(await calling)).toBe("1");
    expect((await server.records({ target: "app__count", kind: "decision" })).at(-1)).toMatchObject({
      effect: "allow",
      ref,
    });
  });

  test("that is cancelled while held never runs", async () => {
    const client = await server.bob.connect();
    const abort = new AbortController();
    const calling = client.callTool({ name: "app__count" }, { signal: abort.signal }).catch(() => {});
    const ref = await pendingRef();
    abort.abort();
    await calling;
    const last = async () => (await server.records({ target: "app__count", kind: "decision" })).at(-1);
    await expect.poll(last).toMatchObject({ user: "bob" });
    await server.admin.approvals.decide({ ref, verdict: "approve" });
    expect((await last())?.effect).not.toBe("allow");
    expect(app.calls("count")).toHaveLength(1);
  });

  test("is refused when a server might read an argument in another letter case for the decided one", async () => {
    const lenient = countingApp(server.folder, "lenient");
    lenient.offer([
      { name: "pay", inputSchema: { type: "object", properties: { amount: { type: "number" } } } },
    ]);
    await server.publish("lenient", lenient.spec);
    const { result } = await server.alice.call("lenient__pay", { amount: 1, Amount: 9999 });
    expect(textOf(result)).toContain('"Amount" differs from "amount" only in letter case');
    await server.alice.call("lenient__pay", { amount: 1, other: 2 });
    expect(lenient.calls()).toEqual([{ name: "pay", arguments: { amount: 1, other: 2 } }]);
  });

  test("does not run on a server that was re-pointed while it was held", async () => {
    const moved = await server.counting("moved");
    await server.rules("moved", [
      { id: "held", effect: "allow", mode: "approve", approve: { approvers: ["role:admin"] } },
    ]);
    const calling = server.alice.call("moved__count");
    const ref = await pendingRef();
    await server.counting("moved", { env: { DATABASE: "production" } });
    await server.admin.approvals.decide({ ref, verdict: "approve" });
    expect(textOf((await calling).result)).toContain("changed while the call was held");
    expect(moved.calls()).toEqual([]);
  });

  test("past the rate limit gets the specified answer, for that user alone", async () => {
    const limited = await server.counting("limited", { limits: { rps: 0.001 } });
    await server.alice.call("limited__count");
    expect(textOf((await server.alice.call("limited__count")).result)).toBe(
      'Straza: rate limit exceeded for the MCP server "limited" (0.001 rps). Retry shortly',
    );
    await server.bob.call("limited__count");
    expect(limited.calls()).toHaveLength(2);
    const effects = (await server.records({ target: "limited__count" })).map(({ effect }) => effect);
    expect(effects).toEqual(["allow", "deny", "allow"]);
  });

  test("for a flow says whether it ran, did not run or may have run", async () => {
    const agent = await readStanding(server.core.db, server.alice.session);
    const call = (app: string, tool: string) =>
      server.gateway.callTool({
        agent,
        app,
        tool,
        args: {},
        signal: new AbortController().signal,
        maxWaitSeconds: 0,
      });
    await server.counting("open");
    expect(await call("open", "fail")).toMatchObject({ ran: "yes", isError: true });
    expect(await call("open", "crash")).toMatchObject({ ran: "unknown" });
    expect(await call("app", "fail")).toMatchObject({ ran: "no", effect: "deny", transient: false });
    expect(await call("app", "count")).toMatchObject({ ran: "no", effect: "hold", ref: expect.any(String) });
  });
});

describe("a malformed message", () => {
  const call = (params: string) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`;
  const meta =
    '"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}';
  const stateless = call(`{"name":"app__echo",${meta}}`);
  const headers = {
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": "app__echo",
  };

  test.each<[string, string, number, RegExp, Record<string, string>?]>([
    ["broken JSON", '{"jsonrpc":', -32700, /not valid JSON/],
    ["an empty body", "", -32700, /not valid JSON/],
    ["a duplicate key", call('{"name":"app__fail","name":"app__echo"}'), -32700, /duplicate key/],
    ["a key in another case", call('{"name":"app__echo","Name":"fail"}'), -32602, /letter case/],
    [
      "deep nesting",
      call(`{"name":"app__echo","arguments":{"a":${"[".repeat(200)}${"]".repeat(200)}}}`),
      -32700,
      /limit of 100/,
    ],
    ["a batch", `[${call('{"name":"app__echo"}')}]`, -32600, /batches/],
    ["no jsonrpc", '{"id":1,"method":"tools/call","params":{"name":"app__echo"}}', -32600, /jsonrpc/],
    [
      "a call without an id",
      '{"jsonrpc":"2.0","method":"tools/call","params":{"name":"app__echo"}}',
      -32600,
      /needs an id/,
    ],
    ["a name that is no string", call('{"name":["app__echo"]}'), -32602, /needs a name/],
    [
      "arguments that are no object",
      call('{"name":"app__echo","arguments":"rude"}'),
      -32602,
      /must be an object/,
    ],
    ["a method that is not relayed", '{"jsonrpc":"2.0","id":1,"method":"tools/run"}', -32601, /not found/],
    ["another Mcp-Name", stateless, -32020, /mcp-name/, { ...headers, "mcp-name": "app__log" }],
    ["another Mcp-Method", stateless, -32020, /mcp-method/, { ...headers, "mcp-method": "tools/list" }],
    ["no version header", stateless, -32020, /mcp-protocol-version/],
    [
      "an unknown revision",
      call('{"name":"app__echo"}'),
      -32022,
      /not supported/,
      { "mcp-protocol-version": "1999" },
    ],
    ["more than 16 MiB", call(`{"name":"app__echo","x":"${"x".repeat(17 << 20)}"}`), -32600, /16 MiB/],
  ])("with %s gets a clear error, and nothing runs", async (_, body, code, message, sentHeaders) => {
    const before = app.calls().length;
    const { answer } = await server.alice.post(body, sentHeaders);
    expect(answer.error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(app.calls()).toHaveLength(before);
  });

  test("without a valid token is refused", async () => {
    const { status, answer } = await server.alice.post(stateless, {
      ...headers,
      authorization: "Bearer wrong",
    });
    expect([status, answer.error.message]).toEqual([401, expect.stringMatching(/does not know that token/)]);
  });
});
