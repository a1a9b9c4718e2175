import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { textOf } from "@/e2e/support/mcp";
import { serveSessions } from "@/e2e/support/mcp-http";
import { packagePath } from "@/lib/base/package-root";
import { type GatewayServer, STATELESS_CLIENT, startGatewayServer, toolNames } from "./testing/gateway";

const EVERYTHING = packagePath("node_modules/@modelcontextprotocol/server-everything/dist");
const PROGRAM = { command: process.execPath, args: [`${EVERYTHING}/index.js`, "stdio"] };

/** A tool that is not named here is never called, as one of them downloads a file unless it is given data. */
const ARGUMENTS: Record<string, Record<string, unknown>[]> = {
  echo: [{ message: "héllo 🌍" }, {}],
  "get-annotated-message": [{ messageType: "error", includeImage: true }],
  "get-env": [],
  "get-resource-links": [{ count: 3 }],
  "get-resource-reference": [{ resourceType: "Text", resourceId: 2 }],
  "get-structured-content": [{ location: "Chicago" }],
  "get-sum": [{ a: 0.1, b: 2e21 }],
  "get-tiny-image": [{}],
  "gzip-file-as-resource": [
    { data: "data:text/plain,hello", outputType: "resource" },
    { data: "data:text/plain,again" },
  ],
  "simulate-research-query": [{ topic: "owls" }],
  "toggle-simulated-logging": [{}, {}],
  "toggle-subscriber-updates": [{}, {}],
  "trigger-elicitation-request": [{}],
  "trigger-long-running-operation": [{ duration: 0.04, steps: 2 }],
  "trigger-sampling-request": [{ prompt: "Say hello" }],
  "trigger-url-elicitation": [false, true].map((errorPath) => ({
    url: "http://localhost/form",
    elicitationId: "e1",
    errorPath,
  })),
};
const PROMPT_ARGUMENTS = {
  city: "Oslo",
  department: "Sales",
  name: "David",
  resourceType: "Text",
  resourceId: "1",
};

let server: GatewayServer;
let http: Awaited<ReturnType<typeof serveSessions>>;

beforeAll(async () => {
  const { createServer } = await import(`${EVERYTHING}/server/index.js`);
  [server, http] = await Promise.all([startGatewayServer(), serveSessions(() => createServer().server)]);
  await server.publish("stdio", PROGRAM);
  await server.publish("http", { url: http.url });
});
afterAll(() => server.close().finally(http.close));

const info = { name: "test", version: "1.0.0" };
const capabilities = { sampling: {}, elicitation: { form: {}, url: {} } };
const elicit = () => ({ action: "decline" as const });
const sample = ({ params }: { params: object }) => ({
  role: "assistant" as const,
  model: "scripted",
  content: { type: "text" as const, text: JSON.stringify(params) },
});

/** With no URL, the client starts the server itself. */
async function connect(version: string, url?: string) {
  const options = { requestInit: { headers: { authorization: `Bearer ${server.alice.token}` } } };
  const program = { ...PROGRAM, stderr: "ignore" as const };
  if (version === "1.x") {
    const client = new ClientV1(info, { capabilities });
    client.setRequestHandler(ElicitRequestSchema, elicit);
    client.setRequestHandler(CreateMessageRequestSchema, sample);
    await client.connect(url ? new HttpV1(new URL(url), options) : new StdioV1(program));
    return client as unknown as Client;
  }
  const client = new Client(info, { capabilities });
  client.setRequestHandler("elicitation/create", elicit);
  client.setRequestHandler("sampling/createMessage", sample);
  await client.connect(
    url ? new StreamableHTTPClientTransport(new URL(url), options) : new StdioClientTransport(program),
  );
  return client;
}

/** Leaves out clocks and session ids, which differ between any two connections. */
const steady = (value: unknown) =>
  JSON.parse(
    JSON.stringify(value)
      .replace(/\d+:\d\d:\d\d.[AP]M/g, "<time>")
      .replace(/[0-9a-f]{8}-[0-9a-f-]{27}/g, "<id>"),
  );

/** Everything that the server offers, with what it answers. */
async function explore(client: Client) {
  const answers: Record<string, unknown> = {
    server: client.getServerVersion(),
    instructions: client.getInstructions(),
  };
  const note = async <T>(label: string, answer: Promise<T>) => {
    answers[label] = await answer.catch(({ code, message, data }) => ({ code, message, data }));
    return answers[label] as T;
  };
  for (const { name } of (await note("tools", client.listTools())).tools) {
    expect(Object.keys(ARGUMENTS)).toContain(name);
    for (const [index, args] of ARGUMENTS[name].entries())
      await note(`${name} ${index}`, client.callTool({ name, arguments: args }));
  }
  for (const { name } of (await note("prompts", client.listPrompts())).prompts) {
    await note(name, client.getPrompt({ name, arguments: PROMPT_ARGUMENTS }));
  }
  const { resources } = await note("resources", client.listResources());
  const { resourceTemplates } = await note("templates", client.listResourceTemplates());
  for (const uri of [
    ...resources.map(({ uri }) => uri),
    ...resourceTemplates.map(({ uriTemplate }) => uriTemplate.replace(/\{.*\}/, "7")),
    "demo://nothing",
  ]) {
    const decoded = (content: object) =>
      uri.includes("dynamic") && "blob" in content
        ? { ...content, blob: atob(String(content.blob)) }
        : content;
    await note(
      uri,
      client.readResource({ uri }).then(({ contents }) => contents.map(decoded)),
    );
  }
  const argument = { name: "department", value: "S" };
  await note(
    "completion",
    client.complete({ ref: { type: "ref/prompt", name: "completable-prompt" }, argument }),
  );
  await client.close();
  return steady(answers);
}

test.each([
  ["1.x", "stdio"],
  ["1.x", "http"],
  ["2.x", "stdio"],
  ["2.x", "http"],
])("server-everything answers the %s client over %s the same as directly", async (version, app) => {
  await server.admin.apps.restart({ name: app });
  const direct = await explore(await connect(version, app === "http" ? http.url : undefined));
  const relayed = await explore(await connect(version, `${server.url}/mcp/${app}`));
  expect(relayed).toEqual(direct);
  expect(textOf(relayed["trigger-sampling-request 0"])).toContain("Say hello");
  expect(Object.keys(relayed).length).toBeGreaterThan(35);
});

test("a client is listed the tools that suit its abilities, before any process is started for it", async () => {
  const conditional = async (abilities: object) =>
    (await toolNames(await server.bob.connect("/mcp/stdio", { capabilities: abilities }))).filter((name) =>
      /sampling|elicitation/.test(name),
    );
  expect(await conditional({})).toEqual([]);
  expect(await conditional({ sampling: {}, elicitation: {} })).toEqual([
    "trigger-elicitation-request",
    "trigger-sampling-request",
  ]);
  expect(server.gateway.parts.pool.all().filter(({ user }) => user === "bob")).toEqual([]);
});

test("a stateless client uses the tools, prompts and resources of servers with sessions at /mcp", async () => {
  const client = await server.bob.connect("/mcp", STATELESS_CLIENT);
  const progress: number[] = [];
  const call = { name: "http__trigger-long-running-operation", arguments: { duration: 0.1, steps: 2 } };
  await client.callTool(call, { onprogress: (update) => progress.push(update.progress) });
  expect(progress[0]).toBe(1);
  expect(JSON.parse(textOf(await client.callTool({ name: "stdio__get-env" })))).toHaveProperty("PATH");
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toContain("http__simple-prompt");
  expect((await client.getPrompt({ name: "http__simple-prompt" })).messages).toHaveLength(1);
  expect((await client.readResource({ uri: "demo://resource/dynamic/text/3" })).contents[0]).toMatchObject({
    text: /Resource 3/,
  });
});

test("prompts and resources need an access row, and each use is audited", async () => {
  const row = { prompts: ["simple-*"], resources: ["demo://resource/dynamic/text/*"] };
  await server.publish("narrow", { url: http.url }, row);
  const client = await server.bob.connect("/mcp/narrow");
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["simple-prompt"]);
  expect((await client.listResources()).resources).toEqual([]);
  await client.getPrompt({ name: "simple-prompt" });
  await client.readResource({ uri: "demo://resource/dynamic/text/1" });
  await expect(client.getPrompt({ name: "args-prompt" })).rejects.toThrow('unknown prompt "args-prompt"');
  for (const uri of [
    "demo://resource/dynamic/blob/1",
    "demo://resource/dynamic/text/../blob/1",
    "demo://resource/dynamic/text/%2E%2e/blob/1",
  ]) {
    await expect(client.readResource({ uri })).rejects.toThrow("unknown resource");
  }
  const completion = {
    ref: { type: "ref/prompt" as const, name: "completable-prompt" },
    argument: { name: "name", value: "" },
  };
  await expect(client.complete(completion)).rejects.toThrow("unknown prompt");

  const uses = (await server.records({ target: "narrow" })).filter(({ effect }) => effect);
  expect(uses.map(({ kind, effect }) => `${kind} ${effect}`)).toEqual([
    ...["prompt.requested allow", "resource.read allow", "prompt.requested deny"],
    ...["resource.read deny", "resource.read deny", "resource.read deny", "completion.requested deny"],
  ]);
});

test("an update reaches the client that subscribed to the resource, and no other", async () => {
  const uri = "demo://resource/dynamic/text/1";
  const heard: string[] = [];
  const clients = await Promise.all(
    [server.bob, server.bob, server.alice].map((agent) => agent.connect("/mcp/http")),
  );
  for (const [index, client] of clients.entries()) {
    client.setNotificationHandler(
      "notifications/resources/updated",
      ({ params }) => void heard.push(`${index} ${params.uri}`),
    );
  }
  await clients[0].subscribeResource({ uri });
  await clients[1].callTool({ name: "toggle-subscriber-updates" });
  await expect.poll(() => heard).toContain(`0 ${uri}`);
  await clients[1].callTool({ name: "toggle-subscriber-updates" });
  expect(new Set(heard).size).toBe(1);
});

test("a task can be followed by the user who started it, and by no other", async () => {
  const post = async (agent: typeof server.alice, method: string, params: object) =>
    (await agent.post({ id: 1, method, params }, {}, "/mcp/stdio")).answer;
  const call = { name: "simulate-research-query", arguments: { topic: "owls" }, task: { ttl: 60_000 } };
  const { taskId } = (await post(server.alice, "tools/call", call)).result.task;
  expect((await post(server.alice, "tasks/get", { taskId })).result).toMatchObject({ taskId });
  expect((await post(server.bob, "tasks/get", { taskId })).error.message).toMatch(/not found/i);
});
