/** The least that an MCP server can do, so that the figures are the proxy's. Its argument is how many tools to list. */
import { createInterface } from "node:readline";

const inputSchema = {
  type: "object",
  properties: {
    message: { type: "string", description: "The words to send back." },
    repeat: { type: "integer", description: "How many times over." },
  },
  required: ["message"],
};
const tools = Array.from({ length: Number(process.argv[2]) }, (_, index) => ({
  name: index === 0 ? "echo" : `tool_${index}`,
  description: `Sends its message back unchanged, which is all that tool number ${index} is good for.`,
  inputSchema,
}));

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "echo", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ arguments: { message, repeat = 1 } }) => ({
    content: [{ type: "text", text: message.repeat(repeat) }],
  }),
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
});
