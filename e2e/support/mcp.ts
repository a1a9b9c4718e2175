import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, type ClientOptions, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { packagePath } from "@/lib/base/package-root";

const COUNTING_SERVER = packagePath("e2e/support/counting-server.mjs");

/** An App's `spec` for the counting server, with its files in that folder, and the calls that it got. */
export function countingApp(folder: string, name = "counting", env: Record<string, string> = {}) {
  const CALLS_FILE = join(folder, `${name}-calls.jsonl`);
  const TOOLS_FILE = join(folder, `${name}-tools.json`);
  return {
    spec: { command: process.execPath, args: [COUNTING_SERVER], env: { CALLS_FILE, TOOLS_FILE, ...env } },
    calls(tool?: string): { name: string; arguments?: Record<string, unknown> }[] {
      const lines = existsSync(CALLS_FILE) ? readFileSync(CALLS_FILE, "utf8").split("\n").slice(0, -1) : [];
      return lines.map((line) => JSON.parse(line)).filter(({ name }) => name === (tool ?? name));
    },
    /** Sets the tools that it offers beside its own. Each answers with its name. */
    offer(tools: { name: string; [field: string]: unknown }[]) {
      writeFileSync(
        TOOLS_FILE,
        JSON.stringify(tools.map((tool) => ({ inputSchema: { type: "object" }, ...tool }))),
      );
    },
  };
}

/** The official client, connected to an endpoint such as `${server.url}/mcp`. */
export async function mcpClient(url: string, token?: string, options?: ClientOptions) {
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return client;
}

/** The text of a tool's result. */
export function textOf(result: object) {
  const { content = [] } = result as { content?: { text?: string }[] };
  return content.map(({ text }) => text ?? "").join("");
}

/** Posts one message as it is. `messages` are those of the response, whether JSON or a stream. */
export async function postMcp(
  url: string,
  token: string,
  body: string | object,
  headers: Record<string, string> = {},
) {
  const response = await fetch(url, {
    method: "POST",
    body: typeof body === "string" ? body : JSON.stringify({ jsonrpc: "2.0", ...body }),
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      ...headers,
    },
  });
  const text = await response.text();
  const streamed = response.headers.get("content-type") === "text/event-stream";
  const texts = streamed
    ? [...text.matchAll(/^data: (.*)$/gm)].map((match) => match[1])
    : [text].filter(Boolean);
  const messages = texts.map((json) => JSON.parse(json));
  return { status: response.status, headers: response.headers, text, messages, answer: messages.at(-1) };
}

/** A process that has ended but was never waited for does not count. */
export function isRunning(pid: number) {
  return /^[^Z]/.test(
    spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim(),
  );
}
