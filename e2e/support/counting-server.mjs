/**
 * A small MCP server on stdio, for tests. It appends each call to the file named by CALLS_FILE, and takes
 * further tools from the JSON file named by TOOLS_FILE, which it reads anew for each list.
 */
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { CALLS_FILE, TOOLS_FILE } = process.env;
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
const note = (entry) => CALLS_FILE && appendFileSync(CALLS_FILE, `${JSON.stringify(entry)}\n`);

const questions = new Map();
let asked = 0;
const ask = (method, params) =>
  new Promise((resolve) => {
    questions.set(++asked, resolve);
    send({ id: asked, method, params });
  });

let count = 0;
const tools = {
  echo: ({ message }) => text(message),
  /** Stands for any tool with an effect. */
  count: () => text(++count),
  fail: () => ({ ...text("It failed."), isError: true }),
  crash: () => process.exit(3),
  async slow({ ms = 1000, message = "done" }, { _meta: { progressToken } = {} }) {
    if (progressToken !== undefined) {
      send({ method: "notifications/progress", params: { progressToken, progress: 1, message } });
    }
    await sleep(ms);
    return text(message);
  },
  large: ({ bytes }) => text("x".repeat(bytes)),
  whoami() {
    console.error(`TOKEN is ${process.env.TOKEN}`);
    return text(JSON.stringify({ pid: process.pid, env: process.env }));
  },
  /** Starts a process that ends by no means but a kill. */
  spawn: () => text(spawn("/bin/sh", ["-c", 'trap "" TERM HUP; exec sleep 600'], { stdio: "ignore" }).pid),
  async elicit({ message }) {
    const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
    return text(JSON.stringify(await ask("elicitation/create", { message, requestedSchema })));
  },
  log({ message }) {
    send({ method: "notifications/message", params: { level: "info", data: message } });
    return text("logged");
  },
  /** Answers with the request exactly as it arrived. */
  request: (_args, _params, line) => text(line),
  /** Answers with this text as the result, or as the error. */
  verbatim({ json, member = "result" }, _params, line) {
    process.stdout.write(`{"${member}":${json},"jsonrpc":"2.0","id":${JSON.parse(line).id}}\n`);
  },
  announce() {
    send({ method: "notifications/tools/list_changed" });
    return text("announced");
  },
};

function definitions() {
  const own = Object.keys(tools).map((name) => ({ name, inputSchema: { type: "object" } }));
  return [
    ...own,
    ...(TOOLS_FILE && existsSync(TOOLS_FILE) ? JSON.parse(readFileSync(TOOLS_FILE, "utf8")) : []),
  ];
}

const PAGE = 500;
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: process.env.REVISION ?? protocolVersion,
    capabilities: { tools: { listChanged: true }, logging: {} },
    serverInfo: { name: "counting", version: "1.0.0" },
  }),
  ping: () => ({}),
  "logging/setLevel": () => ({}),
  "tools/list"({ cursor = "0" }) {
    const all = definitions();
    const end = Number(cursor) + PAGE;
    return { tools: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : undefined };
  },
  "tools/call"(params, line) {
    note({ name: params.name, arguments: params.arguments });
    return (tools[params.name] ?? (() => text(params.name)))(params.arguments ?? {}, params, line);
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params = {}, result, error } = JSON.parse(line);
    if (method === undefined) return questions.get(id)?.(result ?? { error });
    if (method === "notifications/cancelled") return note({ name: method });
    if (id === undefined) return;
    if (!methods[method]) return send({ id, error: { code: -32601, message: "Method not found" } });
    const answer = await methods[method](params, line);
    if (answer) send({ id, result: answer });
  })
  .on("close", () => process.exit());
