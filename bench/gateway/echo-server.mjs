/**
 * The least that an MCP server can do, so that the figures are the proxy's. Its argument is how many tools to
 * list. With `http` after that, it serves on a free port and prints its URL.
 */
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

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

function answerTo(message) {
  const { id, method, params } = JSON.parse(message);
  if (id === undefined) return "";
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  return `${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`;
}

if (process.argv[3] === "http") {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const answer = answerTo(await text(request));
    response.writeHead(answer ? 200 : 202, { "content-type": "application/json" }).end(answer);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else createInterface({ input: process.stdin }).on("line", (line) => process.stdout.write(answerTo(line)));
