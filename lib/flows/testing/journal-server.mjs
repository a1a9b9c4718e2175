// An MCP server that writes each call to a file before it answers, so a test can count what really ran.
import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const [journal] = process.argv.slice(2);
const server = new McpServer({ name: "journal", version: "1.0.0" });
const inputSchema = { entry: z.string(), fail: z.boolean().optional(), until: z.string().optional() };

for (const name of ["write", "guarded"]) {
  server.registerTool(name, { inputSchema }, async ({ entry, fail, until }) => {
    appendFileSync(journal, `${entry}\n`);
    while (until && !existsSync(until)) await sleep(20);
    return { content: [{ type: "text", text: JSON.stringify({ wrote: entry }) }], isError: fail };
  });
}
process.stdin.on("end", () => process.exit());
await server.connect(new StdioServerTransport());
