import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { capableClient } from "@/lib/gateway/testing/everything";
import { TASK_SERVER } from "@/lib/gateway/testing/tasks";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { gatedTool, refIn } from "./support/approvals";
import { STRAZA, succeed } from "./support/commands";
import { document } from "./support/documents";
import { enrolledMachine, type ScratchMachine } from "./support/machine";
import { countingApp, isRunning, mcpClient, postMcp, textOf } from "./support/mcp";
import { listenOnLoopback } from "./support/mcp-http";
import { type Server, spawnServer, startServer } from "./support/server";

const dialect = TEST_DIALECTS.at(-1);
let server: Server;
let machine: ScratchMachine;
let app: ReturnType<typeof countingApp>;
let token: string;

beforeAll(async () => {
  server = await startServer({ dialect });
  app = countingApp(server.adminHome.home);
  await server.apply(
    document("App", "app", app.spec) + document("Role", "dev", { access: [{ app: "app", tools: ["*"] }] }),
  );
  await server.admin.users.create({ name: "alice", roles: ["dev"] });
  token = await server.token("alice", "gateway");
  machine = await enrolledMachine(server, "alice");
});
afterAll(() => machine.remove().finally(server.close));

const call = async (name: string, args = {}, url = server.url) =>
  textOf(
    (await postMcp(`${url}/mcp`, token, { id: 1, method: "tools/call", params: { name, arguments: args } }))
      .answer.result,
  );

async function bridged(args: string[], options?: ClientOptions, on = machine) {
  const client = new Client({ name: "test", version: "1" }, options);
  const env = on.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [STRAZA, "mcp", ...args],
      env,
      cwd: on.project,
    }),
  );
  onTestFinished(() => client.close());
  return client;
}

describe("straza mcp", () => {
  test.each<[string, ClientOptions]>([
    ["2025-06-18", { supportedProtocolVersions: ["2025-06-18"] }],
    ["2026-07-28", { versionNegotiation: { mode: "auto" } }],
  ])(
    "checks in by itself, and carries a %s client's calls, progress and cancellation",
    async (revision, options) => {
      const client = await bridged([], options);
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      expect(textOf(await client.callTool({ name: "app__echo", arguments: { message: "hi" } }))).toBe("hi");
      const cancelled = app.calls("notifications/cancelled").length;
      const abort = new AbortController();
      const slow = client.callTool(
        { name: "app__slow", arguments: { ms: 60_000 } },
        { signal: abort.signal, onprogress: () => abort.abort() },
      );
      await expect(slow).rejects.toThrow();
      await expect.poll(() => app.calls("notifications/cancelled")).toHaveLength(cancelled + 1);
    },
  );

  test("answers messages that are piped in at once, and keeps number text", async () => {
    const input = [
      '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}',
      '{"jsonrpc":"2.0","method":"notifications/initialized"}',
      "not json",
      '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"echo","name":"crash"}}',
      '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"request","arguments":{"n":9007199254740993}}}',
    ].join("\r\n");
    const { code, stdout } = await machine.straza(["mcp", "app"], { input });
    const answers = new Map(
      stdout
        .trim()
        .split("\n")
        .map((line) => [JSON.parse(line).id, line]),
    );
    expect(code).toBe(0);
    expect(answers.get(null)).toContain("not valid JSON");
    expect(answers.get(2)).toContain("duplicate key");
    expect(answers.get(3)).toContain("9007199254740993");
  });

  test("answers a held call of one server as pending, names no tool to wait with, and runs it once after approval", async () => {
    app.offer([{ name: "release" }]);
    const rules = [
      { ...gatedTool("release", { approvers: ["user:admin"], waitSeconds: 1 }), apps: ["app"] },
      { id: "await", tools: ["mcp.call"], apps: ["straza"], toolNames: { allow: ["approval_await"] } },
    ];
    await server.apply(document("PolicySet", "releases", { rules }));
    await server.ctl(["apps", "check", "app"]);
    await server.ctl(["apps", "accept", "app", "--yes"]);
    const [own, merged] = await Promise.all([bridged(["app"]), bridged([])]);
    const [pending, atMerged] = await Promise.all([
      own.callTool({ name: "release" }),
      merged.callTool({ name: "app__release" }),
    ]);
    const ref = refIn(textOf(pending));
    expect(pending.isError).toBe(true);
    expect(textOf(pending).replace(/\d+s left/, "<n>s left")).toBe(
      `Straza: approval pending (ref ${ref}), <n>s left in the decision window; a person decides on the self-service page (http://localhost:${new URL(server.url).port}/self-service/), the console, or an enrolled phone. Retry this exact call after approval. An approval within the window lets the retry proceed.`,
    );
    expect(textOf(atMerged)).toContain("Wait for the decision with the straza__approval_await tool");

    await server.admin.approvals.decide({ ref, verdict: "approve" });
    expect(textOf(await own.callTool({ name: "release" }))).toBe("release");
    expect(app.calls("release")).toHaveLength(1);
  });

  test.runIf(process.platform === "linux")(
    "and the hook that starts after it have one session between them",
    async () => {
      const user = "erin";
      await server.admin.users.create({ name: user, roles: ["dev"] });
      const laptop = await enrolledMachine(server, user);
      onTestFinished(laptop.remove);
      await succeed(laptop.straza(["install", "claude-code"]));
      const sessions = async () => (await server.admin.sessions.list({ user })).items;
      const client = await bridged(["--harness", "claude-code"], undefined, laptop);
      const [early] = await sessions();
      const hooked = await laptop.started();
      expect(textOf(await client.callTool({ name: "app__echo", arguments: { message: "hi" } }))).toBe("hi");
      await client.close();
      expect((await hooked.shell("ls")).reason).toBeUndefined();
      expect(await sessions()).toMatchObject([{ id: early.id, endedAt: null }]);
    },
  );

  test("carries elicitation, denies while the server is away, and carries on after it is back", async () => {
    const client = await bridged(["app"], { capabilities: { elicitation: {} } });
    const changed = vi.fn();
    client.setNotificationHandler("notifications/tools/list_changed", changed);
    client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
    const elicit = async () => textOf(await client.callTool({ name: "elicit", arguments: { message: "?" } }));
    expect(await elicit()).toContain("decline");
    await server.kill();
    expect(await elicit()).toMatch(/^Straza: the gateway at .* cannot be reached .*fail-closed/);
    await server.restart();
    expect(await elicit()).toContain("decline");
    await expect.poll(() => changed).toHaveBeenCalled();
  });
});

test.each(["SIGTERM", "SIGKILL"] as const)("no process outlives a server that ends by %s", async (signal) => {
  const pids = [JSON.parse(await call("app__whoami")).pid, Number(await call("app__spawn"))];
  expect(pids.map(isRunning)).toEqual([true, true]);
  await server.restart(signal);
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test.runIf(dialect === "postgresql")("a client's messages may each reach another replica", async () => {
  const env = { ...server.adminHome.env, STRAZA_DATABASE_URL: server.databaseUrl };
  const second = await spawnServer(["--listen", "127.0.0.1:0", "--data-dir", server.dataDir], env);
  onTestFinished(() => second.kill());
  const client = await mcpClient(`${server.url}/mcp/app`, token, { capabilities: { elicitation: {} } });
  onTestFinished(() => client.close());
  const session = { "mcp-session-id": client.transport!.sessionId! };
  const viaSecond = (body: object) => postMcp(`${second.url}/mcp/app`, token, body, session);
  expect(
    textOf(
      (
        await viaSecond({
          id: 1,
          method: "tools/call",
          params: { name: "echo", arguments: { message: "hi" } },
        })
      ).answer.result,
    ),
  ).toBe("hi");

  const name = "a long answer ".repeat(2000);
  client.setRequestHandler("elicitation/create", async (_request, { mcpReq }) => {
    await viaSecond({ id: mcpReq.id, result: { action: "accept", content: { name } } });
    return new Promise(() => {});
  });
  expect(textOf(await client.callTool({ name: "elicit", arguments: { message: "?" } }))).toContain(name);

  const started = app.calls("slow").length;
  const slow = postMcp(
    `${server.url}/mcp/app`,
    token,
    { id: "s", method: "tools/call", params: { name: "slow", arguments: { ms: 600_000 } } },
    session,
  );
  await expect.poll(() => app.calls("slow")).toHaveLength(started + 1);
  await viaSecond({ method: "notifications/cancelled", params: { requestId: "s" } });
  expect((await slow).messages).toEqual([]);

  // A task's process is on the first replica, and its client talks to the second from then on.
  const access = ["app", "tasks"].map((name) => ({ app: name, tools: ["*"] }));
  await server.apply(document("App", "tasks", TASK_SERVER) + document("Role", "dev", { access }));
  const [near, far] = await Promise.all(
    [server, second].map(({ url }) => capableClient("1.x", { url: `${url}/mcp`, token })),
  );
  onTestFinished(() => near.client.close().then(() => far.client.close()));
  const { taskId } = (await near.request("tools/call", { name: "tasks__work", task: {} })).task!;
  await expect
    .poll(() => far.request("tasks/get", { taskId }).catch(String))
    .toMatchObject({ taskId, status: "working" });
  far.client.fallbackRequestHandler = async () => ({ action: "cancel" });
  const result = far.request("tasks/result", { taskId });
  await expect
    .poll(async () => textOf(await near.request("tools/call", { name: "tasks__seen" })))
    .toContain("tasks/result");
  const question = { message: "Go on?", requestedSchema: { type: "object", properties: {} } };
  await near.request("tools/call", { name: "tasks__finish", arguments: { taskId: "1", question } });
  expect(JSON.parse(textOf(await result)).answer).toEqual({ action: "cancel" });
  await expect
    .poll(() => far.request("tasks/list"))
    .toMatchObject({ tasks: [{ taskId, status: "completed" }] });
  // The second replica's process would count from one as well.
  expect(taskId).not.toBe("1");
});

describe("strazactl", () => {
  test("shows a changed tool's difference, and accepts it only when told to", async () => {
    app.offer([{ name: "extra", description: "New \u202e here." }]);
    await server.ctl(["apps", "check", "app"]);
    const asked = await server.adminHome.strazactl(["apps", "accept", "app"]);
    expect([asked.code, asked.stdout]).toEqual([
      1,
      expect.stringContaining('+  "description": "New <U+202E> here."'),
    ]);
    await server.ctl(["apps", "accept", "app", "extra", "--yes"]);
    expect(await call("app__extra")).toBe("extra");
  });

  test("imports an mcpServers file with its values as secrets, and leaves OAuth servers direct", async () => {
    const signIn = await listenOnLoopback((_request, response) =>
      response.writeHead(401, { "www-authenticate": "Bearer" }).end(),
    );
    onTestFinished(signIn.close);
    const mcpServers = {
      my_notes: { command: app.spec.command, args: app.spec.args, env: { TOKEN: "${NOTES_TOKEN}" } },
      tracker: { type: "http", url: signIn.url },
      straza: { command: "straza", args: ["mcp"] },
    };
    const file = join(server.adminHome.home, "mcp.json");
    writeFileSync(file, `\ufeff// My servers\r\n${JSON.stringify({ mcpServers })}`);
    const output = await server.ctl(["apps", "import", file, "--role", "dev", "--yes"], {
      env: { NOTES_TOKEN: "notes-token-value" },
    });
    expect(output).toMatch(/Left direct: tracker, as it needs an OAuth sign-in/);
    expect(JSON.parse(await call("my-notes__whoami")).env.TOKEN).toBe("[redacted]");
    const published = await server.ctl(["export"]);
    expect(published).toContain("TOKEN: ${secret:my-notes-token}");
    expect(published).not.toContain("tracker");
    expect(output + published + server.output()).not.toContain("notes-token-value");

    const { pid } = JSON.parse(await call("my-notes__whoami"));
    await server.ctl(["secrets", "set", "my-notes-token"], { input: "another-value\n" });
    const restarted = JSON.parse(await call("my-notes__whoami"));
    expect([restarted.pid === pid, restarted.env.TOKEN]).toEqual([false, "[redacted]"]);
    expect(await server.ctl(["secrets", "list"])).toMatch(/my-notes-token +ready +App\/my-notes/);
  });
});
