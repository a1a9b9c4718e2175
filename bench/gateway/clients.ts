/** Bare MCP clients with a session. They read each answer whole, and check that it holds what is due. */
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Pool } from "undici";

/** Sends a message, and gives the text of its answer, if it has an id. */
type Send = (json: string, id?: number) => Promise<string>;

const REVISION = "2025-11-25";

async function echoClient(send: Send, close: () => Promise<void>) {
  let lastId = 0;
  async function request(method: string, params: object, due: string, leastLength = 0) {
    const id = ++lastId;
    const text = await send(JSON.stringify({ jsonrpc: "2.0", id, method, params }), id);
    if (!text.includes(due) || text.length < leastLength)
      throw new Error(`It answered ${text.slice(0, 300)}`);
  }
  const clientInfo = { name: "bench", version: "1" };
  await request("initialize", { protocolVersion: REVISION, capabilities: {}, clientInfo }, REVISION);
  await send(JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" }));
  return {
    echo: (message: string, repeat = 1) =>
      request(
        "tools/call",
        { name: "echo", arguments: { message, repeat } },
        `"text":"${message}`,
        message.length * repeat,
      ),
    list: (tools: number) => request("tools/list", {}, `"tool_${tools - 1}"`),
    close,
  };
}

export type EchoClient = Awaited<ReturnType<typeof echoClient>>;

export function overHttp(url: string, credentials: Record<string, string> = {}): Promise<EchoClient> {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin);
  const headers: Record<string, string> = {
    ...credentials,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
  };
  const send: Send = async (body) => {
    const response = await pool.request({ path, method: "POST", headers, body });
    headers["mcp-session-id"] ??= String(response.headers["mcp-session-id"]);
    headers["mcp-protocol-version"] = REVISION;
    return response.body.text();
  };
  return echoClient(send, () => pool.destroy());
}

export function overStdio(child: ChildProcessWithoutNullStreams): Promise<EchoClient> {
  const waiting = new Map<number, (text: string) => void>();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id } = JSON.parse(line);
    waiting.get(id)?.(line);
    waiting.delete(id);
  });
  const send: Send = async (json, id) => {
    child.stdin.write(`${json}\n`);
    return id === undefined ? "" : new Promise((resolve) => waiting.set(id, resolve));
  };
  return echoClient(send, async () => {
    child.stdin.end();
    await once(child, "close");
  });
}
