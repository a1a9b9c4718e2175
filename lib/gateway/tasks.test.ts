import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { textOf } from "@/e2e/support/mcp";
import { LIMITS } from "@/lib/base/limits";
import { META } from "@/lib/protocol/mcp/revisions";
import { type GatewayServer, startGatewayServer } from "./testing/gateway";
import { listeningClient, TASK_SERVER } from "./testing/tasks";

let server: GatewayServer;

beforeAll(async () => {
  server = await startGatewayServer();
  await Promise.all(["one", "two"].map((app) => server.publish(app, TASK_SERVER)));
  await server.publish("shared", { ...TASK_SERVER, shared: true });
});
afterAll(() => server.close());

const QUESTION = { message: "Go on?", requestedSchema: { type: "object", properties: {} } };
const idsIn = (list: object) => (list as { tasks: { taskId: string }[] }).tasks.map(({ taskId }) => taskId);
const news = ({ heard }: { heard: { method: string }[] }) =>
  heard.filter(({ method }) => !/list_changed/.test(method));

test("at /mcp, tasks that two servers gave the same id stay apart", async () => {
  const carol = await listeningClient(server, await server.addAgent("carol"), "/mcp");
  expect(carol.client.getServerCapabilities()?.tasks?.requests).toEqual({ tools: { call: {} } });
  const first = await carol.begin("one__work");
  const second = await carol.begin("two__work", { _meta: { progressToken: "mine" } });
  expect([first, second === first]).toEqual(["1", false]);
  expect(idsIn(await carol.request("tasks/list"))).toEqual([first, second]);

  await carol.call("two__finish", { taskId: "1" });
  await expect
    .poll(() => news(carol))
    .toMatchObject([
      { method: "notifications/progress", params: { progressToken: "mine" } },
      { method: "notifications/tasks/status", params: { taskId: second, status: "completed" } },
    ]);
  expect((await carol.request("tasks/result", { taskId: second }))._meta).toEqual({
    [META.task]: { taskId: second },
  });
  expect(await carol.request("tasks/cancel", { taskId: first })).toMatchObject({
    taskId: first,
    status: "cancelled",
  });

  const records = await server.core.db.auditRecord.findMany({
    where: { user: "carol", effect: "allow" },
    orderBy: { seq: "asc" },
  });
  expect(records.map(({ kind, target }) => `${kind} ${target}`)).toEqual([
    ...["decision one__work", "decision two__work", "decision two__finish"],
    ...["task.read two", "task.cancelled one"],
  ]);
});

test("on a shared process, a task with its news and questions is its user's alone", async () => {
  const [alice, bob] = await Promise.all(
    [server.alice, server.bob].map((agent) => listeningClient(server, agent, "/mcp/shared")),
  );
  const taskId = await alice.begin("work");
  for (const method of ["tasks/get", "tasks/result", "tasks/cancel"]) {
    await expect(bob.request(method, { taskId })).rejects.toThrow(`unknown task "${taskId}"`);
  }
  expect(idsIn(await bob.request("tasks/list"))).toEqual([]);
  const { seen } = await bob.call("seen", {}, { _meta: { [META.task]: { taskId } } });
  expect(JSON.stringify(seen)).not.toContain("taskId");
  const refusals = await server.core.db.auditRecord.count({
    where: { user: "bob", target: "shared", effect: "deny" },
  });
  expect(refusals).toBe(3);

  // A question that names no task could be that of alice's, which is still at work.
  expect((await bob.call("ask", { method: "elicitation/create", params: QUESTION })).message).toMatch(
    /cannot tell/,
  );
  bob.client.fallbackRequestHandler = async () => ({ action: "accept" });
  await bob.call("finish", { taskId, question: QUESTION });
  expect(JSON.parse(textOf(await alice.request("tasks/result", { taskId }))).answer).toEqual({
    action: "decline",
  });
  await expect.poll(() => news(alice)).toHaveLength(1);
  expect(news(bob)).toEqual([]);
});

test("a task stays its first user's when a shared server gives its id to another", async () => {
  await server.publish("derived", { ...TASK_SERVER, shared: true });
  const [alice, bob] = await Promise.all(
    [server.alice, server.bob].map((agent) => listeningClient(server, agent, "/mcp/derived")),
  );
  const same = { arguments: { taskId: "derived-from-the-arguments" } };
  const taskId = await alice.begin("work", same);
  await expect(bob.begin("work", same)).rejects.toThrow("another user's task");
  await expect(bob.request("tasks/get", { taskId })).rejects.toThrow("unknown task");
  expect((await alice.request("tasks/get", { taskId })).status).toBe("working");
});

test("a task that ended without a word stops keeping questions from other clients", async () => {
  await server.publish("quiet", { ...TASK_SERVER, shared: true });
  const [alice, bob] = await Promise.all(
    [server.alice, server.bob].map((agent) => listeningClient(server, agent, "/mcp/quiet")),
  );
  await alice.begin("work");
  await alice.call("finish", { taskId: "1", quietly: true });
  const ask = () => bob.call("ask", { method: "elicitation/create", params: QUESTION });
  expect((await ask()).message).toMatch(/cannot tell/);
  server.gateway.parts.pool.of("quiet")[0].link!.connection.tasks.get("1")!.pollAt = 0;
  await expect.poll(ask, { timeout: 8000, interval: 200 }).toEqual({ action: "decline" });
});

test("a user's other client can collect a task, but not after the user has lost its tool", async () => {
  const alice = await listeningClient(server, server.alice, "/mcp/one");
  const taskId = await alice.begin("secret_work");
  const get = async (path: string) =>
    (await server.alice.post({ id: 1, method: "tasks/get", params: { taskId } }, {}, path)).answer;
  expect((await get("/mcp")).result.status).toBe("working");
  expect((await get("/mcp/two")).error.message).toMatch(/^unknown task/);
  await server.rules("one", [{ id: "no", toolNames: { deny: ["secret_work"] }, effect: "deny" }]);
  expect((await get("/mcp")).error.message).toMatch(/^unknown task/);
  expect(idsIn(await alice.request("tasks/list"))).toEqual([]);
});

test("a call for a task that needs approval begins none, and its client can read why", async () => {
  await server.rules("two", [
    {
      id: "ask",
      toolNames: { allow: ["secret_work"] },
      effect: "allow",
      mode: "approve",
      approve: { class: "ticket" },
    },
  ]);
  const bob = await listeningClient(server, server.bob, "/mcp/two");
  await expect(bob.begin("secret_work")).rejects.toThrow(/Straza: approval ticket \S+ is pending/);
  expect(JSON.stringify(await bob.call("seen"))).not.toContain("secret_work");
});

test("a result is waited for past a call's time limit, and its server is not idle meanwhile", async () => {
  await server.publish("hasty", { ...TASK_SERVER, limits: { timeoutSeconds: 1 } });
  const alice = await listeningClient(server, server.alice, "/mcp/hasty");
  const taskId = await alice.begin("work");
  const [upstream] = server.gateway.parts.pool.of("hasty");
  expect(upstream.busy).toBe(true);
  const result = alice.request("tasks/result", { taskId });
  await sleep(1100);
  void upstream.link!.connection.request("tools/call", { name: "finish", arguments: { taskId: "1" } }, {});
  expect(textOf(await result)).toContain("pid");
  expect(upstream.busy).toBe(false);
});

test("a server reaches only the tasks that a client began for it", async () => {
  const alice = await listeningClient(server, server.alice, "/mcp");
  const { task } = await alice.call("one__ask", {
    method: "elicitation/create",
    params: { ...QUESTION, task: {} },
  });
  const read = { method: "tasks/result", params: { taskId: task.taskId } };
  expect(await alice.call("one__ask", read)).toEqual({ action: "decline" });
  expect((await alice.call("two__ask", read)).message).toMatch(/No client began such a task/);
  expect((await alice.call("one__ask", { method: "tasks/list" })).code).toBe(-32601);

  await alice.client.notification({ method: "notifications/tasks/status", params: task });
  const told = async (app: string) =>
    JSON.stringify(await alice.call(`${app}__seen`)).includes("tasks/status");
  await expect.poll(() => told("one")).toBe(true);
  expect(await told("two")).toBe(false);
});

test("past the limit of unfinished tasks a call is refused, until one ends", async () => {
  const dave = await listeningClient(server, await server.addAgent("dave"), "/mcp/one");
  const [taskId] = await Promise.all(
    Array.from({ length: LIMITS.unfinishedTasksPerUser }, () => dave.begin("work")),
  );
  await expect(dave.begin("work")).rejects.toThrow("you have 100 unfinished tasks");
  await dave.request("tasks/cancel", { taskId });
  expect(await dave.begin("work")).toBe("101");
});

test("a server without tasks runs such a call as a plain one", async () => {
  const app = await server.counting("plain");
  const params = { name: "plain__echo", arguments: { message: "hi" }, task: {} };
  expect(textOf((await server.alice.post({ id: 1, method: "tools/call", params })).answer.result)).toBe("hi");
  expect(app.calls("echo")).toEqual([{ name: "echo", arguments: { message: "hi" } }]);
});

test("a stdio server's question outlives another call that the client had running beside its own", async () => {
  const bob = await listeningClient(server, server.bob, "/mcp/one");
  const answers: ((answer: object) => void)[] = [];
  bob.client.fallbackRequestHandler = () => new Promise((resolve) => answers.push(resolve as never));
  const first = bob.call("ask", { method: "elicitation/create", params: QUESTION, onRelease: true });
  await expect
    .poll(() => server.gateway.parts.pool.of("one").some(({ user, running }) => user === "bob" && running))
    .toBe(true);
  await bob.call("release");
  await expect.poll(() => answers).toHaveLength(1);
  answers[0]({ action: "accept" });
  expect(await first).toEqual({ action: "accept" });
});

test("a result is withheld from a session that was revoked while it waited", async () => {
  const erin = await server.addAgent("erin");
  const post = async (method: string, params: object) =>
    (await erin.post({ id: 1, method, params }, {}, "/mcp/one")).answer;
  const { taskId } = (await post("tools/call", { name: "work", task: {} })).result.task;
  const result = post("tasks/result", { taskId });
  await expect
    .poll(async () => JSON.stringify(await post("tools/call", { name: "seen" })))
    .toContain("tasks/result");
  await server.admin.sessions.revoke({ id: erin.session });
  const { link } = server.gateway.parts.pool.of("one").find(({ user }) => user === "erin")!;
  void link!.connection.request("tools/call", { name: "finish", arguments: { taskId } }, {});
  expect((await result).error.message).toMatch(/^unknown task/);
});

test("a subscriber hears of the parts of its resource that its roles reach", async () => {
  await server.publish("notes", TASK_SERVER, { tools: ["*"], resources: ["n://a*.md", "n://a"] });
  const bob = await listeningClient(server, server.bob, "/mcp/notes");
  await bob.client.subscribeResource({ uri: "n://a" });
  for (const uri of ["n://ab.md", "n://a/key.pem", "n://a/b.md"]) {
    await bob.call("send", { method: "notifications/resources/updated", params: { uri } });
  }
  await expect.poll(() => news(bob)).toMatchObject([{ params: { uri: "n://a/b.md" } }]);
});
