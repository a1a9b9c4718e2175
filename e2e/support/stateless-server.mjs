/** An MCP server that speaks 2026-07-28. Run as a program, it serves stdio, and with --only no other revision. */
import { fileURLToPath } from "node:url";
import { fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (value) => ({ content: [{ type: "text", text: value }] });
const object = (properties) => fromJsonSchema({ type: "object", properties });

export function statelessServer() {
  const server = new McpServer(
    { name: "stateless", version: "1.0.0" },
    { capabilities: { logging: {}, resources: { subscribe: true } } },
  );
  const inputSchema = object({ region: { type: "string", "x-mcp-header": "Region" } });
  server.registerTool("locate", { inputSchema }, async ({ region }, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    if (progressToken !== undefined) {
      await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress: 1 } });
    }
    return { ...text(region), structuredContent: { region } };
  });
  server.registerTool("confirm", { inputSchema: object({}) }, (_args, { mcpReq }) => {
    if (mcpReq.inputResponses?.sure)
      return text(`${mcpReq.inputResponses.sure.action} ${mcpReq.requestState()}`);
    const requestedSchema = { type: "object", properties: {} };
    const sure = inputRequired.elicit({ message: "Sure?", requestedSchema });
    return inputRequired({ inputRequests: { sure }, requestState: 'own "state"' });
  });
  server.registerResource(
    "note",
    "note://one",
    { cacheHint: { cacheScope: "public", ttlMs: 0 } },
    ({ href }) => ({
      contents: [{ uri: href, text: "A note." }],
    }),
  );
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  serveStdio(statelessServer, process.argv.includes("--only") ? { legacy: "reject" } : {});
}
