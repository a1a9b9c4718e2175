import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { STRAZA } from "@/e2e/support/commands";
import { document } from "@/e2e/support/documents";
import { enrolledMachine } from "@/e2e/support/machine";
import { listenOnLoopback } from "@/e2e/support/mcp-http";
import { type Server, startServer } from "@/e2e/support/server";
import { packagePath } from "@/lib/base/package-root";
import type { Dialect } from "@/lib/store/types";
import { installSidePackages } from "@/scripts/side-packages";
import { mixedPolicy } from "../mixed-policy";
import { type EchoClient, overHttp, overStdio } from "./clients";

const echoServer = (tools: number) => [packagePath("bench/gateway/echo-server.mjs"), String(tools)];

export type Contender = EchoClient & { pid: number };

/** The built server, with authentication, 1,000 rules and the durable audit. `url` is of an echo server. */
export async function startGateway(tools: number, dialect?: Dialect, url?: string) {
  const server = await startServer({ dialect });
  await server.apply(
    document("App", "echo", url ? { url } : { command: process.execPath, args: echoServer(tools) }) +
      document("Role", "dev", { access: [{ app: "echo", tools: ["*"] }] }) +
      mixedPolicy(1000),
  );
  await server.admin.users.create({ name: "alice", roles: ["dev"] });
  const client = await overHttp(`${server.url}/mcp/echo`, {
    authorization: `Bearer ${await server.token("alice", "gateway")}`,
  });
  return { ...client, server, pid: server.pid(), close: () => client.close().then(server.close) };
}

/** The gateway as a harness reaches it, through `straza mcp` on an enrolled machine. */
export async function startBridge(server: Server): Promise<EchoClient> {
  const machine = await enrolledMachine(server, "alice");
  const env = machine.env as NodeJS.ProcessEnv;
  const client = await overStdio(spawn(process.execPath, [STRAZA, "mcp", "echo"], { env }));
  return { ...client, close: () => client.close().then(machine.remove) };
}

/** The gateway in front of an echo server that speaks HTTP. */
export async function startGatewayToHttp(tools: number): Promise<EchoClient> {
  const echo = spawn(process.execPath, [...echoServer(tools), "http"]);
  const [url] = await once(echo.stdout, "data");
  const gateway = await startGateway(tools, "sqlite", String(url).trim());
  return { ...gateway, close: () => gateway.close().finally(() => echo.kill()) };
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
    const client = await overHttp(placeholder.url).catch(() => sleep(100));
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
