import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { isRunning, textOf } from "@/e2e/support/mcp";
import { packagePath } from "@/lib/base/package-root";
import { META } from "@/lib/protocol/mcp/revisions";
import { type GatewayServer, STATELESS_CLIENT, startGatewayServer } from "./testing/gateway";
import { scriptedServer } from "./testing/http-server";
import { listeningClient, TASK_SERVER } from "./testing/tasks";

const FILESYSTEM = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const LIST_ROOTS = { method: "roots/list" };

let server: GatewayServer;

beforeAll(async () => {
  server = await startGatewayServer();
  await server.publish("open", { ...TASK_SERVER, roots: true });
});
afterAll(() => server.close());

function folder(name: string) {
  const path = join(realpathSync(server.folder), name);
  mkdirSync(path);
  return { path, root: { uri: pathToFileURL(path).href, name } };
}

test("a client's roots widen a file server only where an admin allows it, and for that client alone", async () => {
  const [given, first, second] = ["given", "first", "second"].map(folder);
  const spec = { command: process.execPath, args: [FILESYSTEM, given.path] };
  await server.publish("files", spec);
  const { warnings } = await server.publish("rooted", { ...spec, roots: true });
  expect(warnings).toEqual([]);
  const roots = [first.root];
  const one = await listeningClient(server, server.alice, "/mcp", roots);
  const other = await listeningClient(server, server.alice, "/mcp", [second.root]);
  const reach = async ({ request }: typeof one, app: string) =>
    textOf(await request("tools/call", { name: `${app}__list_allowed_directories`, arguments: {} }))
      .split("\n")
      .slice(1);

  expect(await reach(one, "files")).toEqual([given.path]);
  await expect.poll(() => reach(one, "rooted")).toEqual([first.path]);
  await expect.poll(() => reach(other, "rooted")).toEqual([second.path]);
  roots.push(given.root);
  await one.client.sendRootsListChanged();
  await expect.poll(() => reach(one, "rooted")).toEqual([first.path, given.path]);
  expect([await reach(other, "rooted"), await reach(one, "files")]).toEqual([[second.path], [given.path]]);

  const records = await server.records({ kind: "roots.shared" });
  expect(records.map(({ user, target, details }) => [user, target, details.count])).toEqual([
    ["alice", "rooted", 1],
    ["alice", "rooted", 1],
    ["alice", "rooted", 2],
  ]);
  expect(records[0].details.uris).toEqual([first.root.uri]);
});

test("a server that asks for roots without leave gets none", async () => {
  await server.publish("closed", TASK_SERVER);
  const alice = await listeningClient(server, server.alice, "/mcp/closed");
  expect((await alice.call("ask", LIST_ROOTS)).code).toBe(-32601);
  expect(JSON.stringify((await alice.call("seen")).seen[0])).not.toContain("roots");
});

test("a shared App cannot have roots", async () => {
  const text = `{ apiVersion: straza.dev/v1beta1, kind: App, metadata: { name: both }, spec: { command: x, shared: true, roots: true } }`;
  await expect(server.apply(text)).rejects.toThrow(/one client's roots to everyone/);
});

test("a client's own process ends with its session", async () => {
  const bob = await listeningClient(server, server.bob, "/mcp/open");
  expect((await bob.call("ask", LIST_ROOTS)).roots).toHaveLength(1);
  const { pid } = await bob.call("seen");
  await (bob.client.transport as unknown as { terminateSession(): Promise<void> }).terminateSession();
  await expect.poll(() => isRunning(pid)).toBe(false);
});

test.each([false, true])(
  "in the stateless revision, with roots: %s, a server is told of and given roots accordingly",
  async (roots) => {
    const remote = await scriptedServer({
      "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }),
      "tools/call": ({ params }) => ({ content: [], structuredContent: params }),
    });
    delete remote.handlers.initialize;
    const app = `stateless-${roots}`;
    await server.publish(app, { url: remote.url, roots });
    const client = await server.bob.connect(`/mcp/${app}`, {
      ...STATELESS_CLIENT,
      capabilities: {
        roots: {},
        extensions: { "io.modelcontextprotocol/tasks": {}, "com.example/other": {} },
      },
    });
    const inputResponses = { where: { roots: [{ uri: "file:///" }] }, sure: { action: "accept" } };
    const { structuredContent } = await client.callTool({ name: "run", inputResponses } as never);
    remote.close();

    const got = structuredContent as { inputResponses: object; _meta: Record<string, object> };
    expect(Object.keys(got.inputResponses)).toEqual(roots ? ["where", "sure"] : ["sure"]);
    expect(got._meta[META.capabilities]).toEqual({
      roots: roots ? {} : undefined,
      extensions: { "com.example/other": {} },
    });
    expect(await server.records({ kind: "roots.shared", target: app })).toHaveLength(Number(roots));
  },
);
