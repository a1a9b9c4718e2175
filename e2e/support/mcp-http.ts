import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";

/** An HTTP server on a free loopback port. `seen` has the headers of each request. */
export async function listenOnLoopback(listener: RequestListener) {
  const seen: IncomingHttpHeaders[] = [];
  const server = createServer((request, response) => {
    seen.push(request.headers);
    listener(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`,
    seen,
    close: () => server.close().closeAllConnections(),
  };
}

/** Serves Streamable HTTP with sessions, with a server of its own for each. */
export async function serveSessions(create: () => { connect(transport: Transport): Promise<void> }) {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const http = await listenOnLoopback(async (request, response) => {
    const id = request.headers["mcp-session-id"];
    if (id) {
      const known = sessions.get(String(id));
      return known ? known.handleRequest(request, response) : void response.writeHead(404).end();
    }
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (given) => void sessions.set(given, transport),
      onsessionclosed: (given) => void sessions.delete(given),
    });
    await create().connect(transport);
    await transport.handleRequest(request, response);
  });
  return { ...http, sessions };
}
