import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { document } from "@/e2e/support/documents";
import { listenOnLoopback } from "@/e2e/support/mcp-http";
import { startServer } from "@/e2e/support/server";
import { packagePath } from "@/lib/base/package-root";
import type { Dialect } from "@/lib/store/types";
import { installSidePackages } from "@/scripts/side-packages";

const echoServer = (tools: number) => [packagePath("bench/gateway/echo-server.mjs"), String(tools)];

/** A bare MCP client with a session. It reads each answer whole, and checks that it holds what is due. */
async function connect(url: string, credentials: Record<string, string> = {}) {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin);
  const headers: Record<string, string> = {
    ...credentials,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  let lastId = 0;
  const post = (message: object) =>
    pool.request({ path, method: "POST", headers, body: JSON.stringify({ jsonrpc: "2.0", ...message }) });

  const params = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  };
  const opened = await post({ id: 0, method: "initialize", params });
  await opened.body.dump();
  headers["mcp-session-id"] = String(opened.headers["mcp-session-id"]);
  headers["mcp-protocol-version"] = params.protocolVersion;
  await (await post({ method: "notifications/initialized" })).body.dump();

  async function request(method: string, params: object, due: string, leastLength = 0) {
    const text = await (await post({ id: ++lastId, method, params })).body.text();
    if (!text.includes(due) || text.length < leastLength)
      throw new Error(`${url} answered ${text.slice(0, 300)}`);
  }
  return {
    echo: (message: string, repeat = 1) =>
      request(
        "tools/call",
        { name: "echo", arguments: { message, repeat } },
        `"text":"${message}`,
        message.length * repeat,
      ),
    list: (tools: number) => request("tools/list", {}, `"tool_${tools - 1}"`),
    close: () => pool.destroy(),
  };
}

export type Contender = Awaited<ReturnType<typeof connect>> & { pid: number };

/** Rules on commands, paths and tools. One in ten is about the echo server, and one in a hundred reads echo's arguments. */
function rules(count: number) {
  return Array.from({ length: count }, (_, index) => {
    const id = `rule-${index}`;
    const onEcho = { id, tools: ["mcp.call"], apps: ["echo"] };
    if (index % 100 === 0) {
      return {
        ...onEcho,
        toolNames: { deny: ["echo"] },
        when: [{ arg: "message", matches: `secret-${index}*` }],
      };
    }
    if (index % 10 === 0) return { ...onEcho, toolNames: { deny: [`delete_${index}_*`] } };
    if (index % 3 === 0)
      return { id, tools: ["mcp.call"], apps: [`app-${index % 40}`], toolNames: { deny: [`drop_${index}`] } };
    if (index % 3 === 1)
      return { id, tools: ["shell.exec"], command: { denyPatterns: [`tool${index} --force*`] } };
    return { id, tools: ["file.write"], paths: { deny: [`/srv/${index}/**`] } };
  });
}

/** The built server, with authentication, 1,000 rules and the durable audit. */
export async function startGateway(tools: number, dialect?: Dialect) {
  const server = await startServer({ dialect });
  await server.apply(
    document("App", "echo", { command: process.execPath, args: echoServer(tools) }) +
      document("Role", "dev", { access: [{ app: "echo", tools: ["*"] }] }) +
      document("PolicySet", "rules", { rules: rules(1000) }),
  );
  await server.admin.users.create({ name: "alice", roles: ["dev"] });
  const client = await connect(`${server.url}/mcp/echo`, {
    authorization: `Bearer ${await server.token("alice", "gateway")}`,
  });
  return { ...client, server, pid: server.pid(), close: () => client.close().then(server.close) };
}

/** mcp-proxy at its fastest: no key, no policy, no audit and no event store. */
export async function startProxy(tools: number): Promise<Contender> {
  const placeholder = await listenOnLoopback(() => {});
  placeholder.close();
  const flags = [
    "--host",
    "127.0.0.1",
    "--port",
    new URL(placeholder.url).port,
    "--server",
    "stream",
    "--no-eventStore",
  ];
  const bin = `${installSidePackages("bench/peers")}/mcp-proxy`;
  const child = spawn(process.execPath, [bin, ...flags, "--", process.execPath, ...echoServer(tools)], {
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  while (child.exitCode === null) {
    const client = await connect(placeholder.url).catch(() => sleep(100));
    if (!client) continue;
    const close = async () => {
      await client.close();
      child.kill();
      await exited;
    };
    return { ...client, pid: child.pid!, close };
  }
  throw new Error("mcp-proxy did not start.");
}
