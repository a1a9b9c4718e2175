import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import type { Client } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, test } from "vitest";
import { STRAZA } from "@/e2e/support/commands";
import { enrolledMachine, type ScratchMachine } from "@/e2e/support/machine";
import { textOf } from "@/e2e/support/mcp";
import { serveSessions } from "@/e2e/support/mcp-http";
import { capableClient, EVERYTHING, EVERYTHING_PROGRAM } from "./testing/everything";
import { type GatewayServer, STATELESS_CLIENT, startGatewayServer, toolNames } from "./testing/gateway";

/** Any other tool is called once, without arguments. */
const argumentsOfTools = (): Record<string, Record<string, unknown>[]> => ({
  echo: [{ message: "héllo 🌍" }, {}],
  "get-annotated-message": [{ messageType: "error", includeImage: true }],
  "get-resource-links": [{ count: 3 }],
  "get-resource-reference": [{ resourceType: "Text", resourceId: 2 }],
  "get-structured-content": [{ location: "Chicago" }],
  "get-sum": [{ a: 0.1, b: 2e21 }],
  // Without data it would download a file. One process keeps the names for all of its sessions.
  "gzip-file-as-resource": [
    { data: "data:text/plain,hello", outputType: "resource", name: `${randomUUID()}.gz` },
    { data: "data:text/plain,again", name: `${randomUUID()}.gz` },
  ],
  "simulate-research-query": [{ topic: "owls", ambiguous: true }],
  "toggle-simulated-logging": [{}, {}],
  "toggle-subscriber-updates": [{}, {}],
  "trigger-long-running-operation": [{ duration: 0.04, steps: 2 }],
  "trigger-sampling-request": [{ prompt: "Say hello" }],
  "trigger-sampling-request-async": [{ prompt: "Say it later" }],
  "trigger-url-elicitation": [false, true].map((errorPath) => ({
    url: "http://localhost/form",
    elicitationId: "e1",
    errorPath,
  })),
});
const PROMPT_ARGUMENTS = {
  city: "Oslo",
  department: "Sales",
  name: "David",
  resourceType: "Text",
  resourceId: "1",
};

const SECRET = "a-token-for-everything";
/** What the documentation says that a server inherits. */
const INHERITED = ["PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR"];
const ENVIRONMENT = INHERITED.flatMap((name) => (name in process.env ? `${name}=${process.env[name]}` : []));
/** Through `env -i`, as the official clients would add variables of their own. */
const DIRECT_PROGRAM = {
  command: "env",
  args: ["-i", ...ENVIRONMENT, `TOKEN=${SECRET}`, EVERYTHING_PROGRAM.command, ...EVERYTHING_PROGRAM.args],
};

let server: GatewayServer;
let machine: ScratchMachine;
let http: Awaited<ReturnType<typeof serveSessions>>;

beforeAll(async () => {
  const { createServer } = await import(`${EVERYTHING}/server/index.js`);
  const create = () => {
    const { server, cleanup } = createServer();
    server.server.onclose = () => cleanup();
    return server;
  };
  [server, http] = await Promise.all([startGatewayServer(), serveSessions(create)]);
  await server.admin.secrets.set({ name: "token", value: SECRET });
  await server.publish("stdio", { ...EVERYTHING_PROGRAM, env: { TOKEN: "${secret:token}" }, roots: true });
  await server.publish("http", { url: http.url, roots: true });
  machine = await enrolledMachine(server, "alice");
  // Each bridge then uses this session, and needs no check-in while the processes are starting.
  await machine.started();
});
afterAll(() => machine.remove().finally(server.close).finally(http.close));

/** Leaves out clocks and the ids of sessions and tasks, which differ between any two connections. */
const steady = (value: unknown) =>
  JSON.parse(
    JSON.stringify(value)
      .replace(/\d+:\d\d:\d\d.[AP]M|\d{4}-\d\d-\d\dT[\d:.]+Z/g, "<time>")
      .replace(/[0-9a-f]{8}-[0-9a-f-]{27}|\b[0-9a-f]{32}\b/g, "<id>"),
  );

/** Everything that the server lists, with what it answers. */
async function explore({ client, runTask }: Awaited<ReturnType<typeof capableClient>>) {
  const answers: Record<string, unknown> = {
    server: client.getServerVersion(),
    capabilities: client.getServerCapabilities(),
    instructions: client.getInstructions(),
  };
  const failed: string[] = [];
  const note = async <T>(label: string, answer: Promise<T>) => {
    answers[label] = await answer.catch(({ code, message, data }) => ({
      isError: true,
      code,
      message,
      data,
    }));
    if ((answers[label] as { isError?: boolean }).isError) failed.push(label);
    return answers[label] as T;
  };
  const call = async ({ name, execution }: Awaited<ReturnType<Client["listTools"]>>["tools"][number]) => {
    for (const [index, args] of (argumentsOfTools()[name] ?? [{}]).entries()) {
      const params = { name, arguments: args };
      await note<object>(
        `${name} ${index}`,
        execution?.taskSupport === "required" ? runTask(params) : client.callTool(params),
      );
    }
  };
  const { tools } = await note("tools", client.listTools());
  // Those that take seconds run side by side.
  const isSlow = ({ name }: { name: string }) => /async|research/.test(name);
  for (const tool of tools) if (!isSlow(tool)) await call(tool);
  await Promise.all(tools.filter(isSlow).map(call));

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
  return steady({ ...answers, failed });
}

test.concurrent.each([
  ["1.x", "stdio"],
  ["1.x", "http"],
  ["2.x", "stdio"],
  ["2.x", "http"],
] as const)(
  "server-everything answers the %s client over %s the same as directly, through straza mcp too",
  async (version, app) => {
    const own = app === "http" ? { url: http.url } : DIRECT_PROGRAM;
    const relay = { url: `${server.url}/mcp/${app}`, token: server.alice.token };
    const bridge = {
      command: process.execPath,
      args: [STRAZA, "mcp", app],
      env: machine.env as Record<string, string>,
    };
    const [direct, relayed, bridged] = await Promise.all(
      [own, relay, bridge].map((target) => capableClient(version, target).then(explore)),
    );
    // The secret is the one difference.
    expect(relayed).toEqual(JSON.parse(JSON.stringify(direct).replace(SECRET, "[redacted]")));
    expect(bridged).toEqual(relayed);
    if (app === "stdio") {
      const tokens = [direct, relayed].map((answers) => JSON.parse(textOf(answers["get-env 0"])).TOKEN);
      expect(tokens).toEqual([SECRET, "[redacted]"]);
    }

    // Equal failures would prove nothing, so only the requests that were meant to fail may.
    expect(direct.failed).toEqual(["echo 1", "trigger-url-elicitation 1", "demo://nothing"]);
    expect(textOf(relayed["get-roots-list 0"])).toContain("file:///work/project");
    expect(textOf(relayed["simulate-research-query 0"].result)).toContain("User declined");
    expect(textOf(relayed["trigger-sampling-request-async 0"])).toMatch(/^\[COMPLETED.*Say it later/s);
    expect(textOf(relayed["trigger-elicitation-request-async 0"])).toMatch(/DECLINED.*Poll 1/s);
  },
);

test("the capable client is listed every tool that server-everything ships", async () => {
  const shipped = readdirSync(`${EVERYTHING}/tools`).filter((file) => file !== "index.js");
  const { client } = await capableClient("2.x", { url: `${server.url}/mcp/http`, token: server.alice.token });
  expect((await toolNames(client)).map((name) => `${name}.js`).sort()).toEqual(shipped.sort());
  await client.close();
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
