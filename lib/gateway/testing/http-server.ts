import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { listenOnLoopback } from "@/e2e/support/mcp-http";

interface Received {
  id?: number;
  method: string;
  params: { arguments?: Record<string, unknown>; [field: string]: unknown };
}

/** Returns a result, or nothing when it has written the response itself or means to stay silent. */
type Handler = (message: Received, request: IncomingMessage, response: ServerResponse) => object | undefined;

/** A bare HTTP server with the one tool `run`, whose handlers a test can replace at any time. */
export async function scriptedServer(given: Record<string, Handler> = {}) {
  const received: Received[] = [];
  const handlers: Record<string, Handler> = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "scripted", version: "1" },
    }),
    "tools/list": () => ({ tools: [{ name: "run", inputSchema: { type: "object" } }] }),
    "tools/call": () => ({ content: [{ type: "text", text: "ran" }] }),
    ...given,
  };
  const http = await listenOnLoopback(async (request, response) => {
    const message: Received =
      request.method === "POST"
        ? ((await json(request)) as Received)
        : { method: request.method!, params: {} };
    received.push(message);
    const handler = handlers[message.method];
    if (!handler)
      return void response.writeHead(request.method !== "POST" ? 405 : message.id ? 400 : 202).end();
    const result = handler(message, request, response);
    if (!result) return;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, result }, null, 2));
  });
  return {
    ...http,
    handlers,
    count: (method: string) => received.filter((message) => message.method === method).length,
  };
}
