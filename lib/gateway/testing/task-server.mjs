// A stdio server whose tasks are numbered, open to anyone who names them, and end only when told to.
import { createInterface } from "node:readline";

const TOOLS = ["work", "secret_work", "finish", "send", "ask", "release", "seen"];
const RELATED = "io.modelcontextprotocol/related-task";
const tasks = new Map();
const questions = new Map();
const seen = [];
let lastQuestion = 0;
let release;

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

function ask(method, params) {
  send({ id: ++lastQuestion, method, params });
  return new Promise((resolve) => questions.set(lastQuestion, resolve));
}

function begin({ task, _meta, arguments: args }) {
  if (!task) return text("done at once");
  const at = new Date().toISOString();
  const state = {
    taskId: args?.taskId ?? String(tasks.size + 1),
    status: "working",
    ttl: task.ttl ?? null,
    createdAt: at,
    lastUpdatedAt: at,
  };
  const entry = { state, progressToken: _meta?.progressToken };
  entry.ended = new Promise((resolve) => {
    entry.end = resolve;
  });
  tasks.set(state.taskId, entry);
  return { task: state };
}

async function finish({ taskId, question, quietly }) {
  const { state, progressToken, end } = tasks.get(taskId);
  if (quietly) return Object.assign(state, { status: "completed" });
  const _meta = { [RELATED]: { taskId } };
  const answer = question && (await ask("elicitation/create", { ...question, _meta }));
  send({ method: "notifications/progress", params: { progressToken, progress: 1 } });
  send({ method: "notifications/tasks/status", params: Object.assign(state, { status: "completed" }) });
  end({ ...text({ pid: process.pid, answer }), _meta });
}

const tools = {
  work: begin,
  secret_work: begin,
  finish: ({ arguments: args }) => void finish(args) ?? text("finishing"),
  send: ({ arguments: message }) => send(message) ?? text("sent"),
  ask: ({ arguments: { method, params, onRelease } }) =>
    new Promise((resolve) => {
      release = () => resolve(ask(method, params).then(text));
      if (!onRelease) release();
    }),
  release: () => release() ?? text("released"),
  seen: () => text({ pid: process.pid, seen }),
};

const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: {
      tools: {},
      resources: { subscribe: true },
      tasks: { cancel: {}, requests: { tools: { call: {} } } },
    },
    serverInfo: { name: "tasks", version: "1" },
  }),
  "tools/list": () => ({
    tools: TOOLS.map((name) => ({
      name,
      inputSchema: { type: "object" },
      execution: { taskSupport: "optional" },
    })),
  }),
  "tools/call": (params) => tools[params.name](params),
  "resources/subscribe": () => ({}),
  "tasks/get": ({ taskId }) => tasks.get(taskId).state,
  "tasks/result": ({ taskId }) => tasks.get(taskId).ended,
  "tasks/cancel": ({ taskId }) => Object.assign(tasks.get(taskId).state, { status: "cancelled" }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  if (!method) return questions.get(id)(result ?? error);
  seen.push({ method, params });
  if (id === undefined) return;
  if (methods[method]) send({ id, result: await methods[method](params) });
  else send({ id, error: { code: -32601, message: "Method not found" } });
});
