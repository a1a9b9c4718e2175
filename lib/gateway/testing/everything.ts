import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { z } from "zod";
import { packagePath } from "@/lib/base/package-root";

export const EVERYTHING = packagePath("node_modules/@modelcontextprotocol/server-everything/dist");
export const EVERYTHING_PROGRAM = { command: process.execPath, args: [`${EVERYTHING}/index.js`, "stdio"] };

type Target =
  { url: string; token?: string } | { command: string; args: string[]; env?: Record<string, string> };
type Params = Record<string, unknown>;

const INFO = { name: "test", version: "1.0.0" };
const CAPABILITIES = {
  sampling: { tools: {}, context: {} },
  elicitation: { form: {}, url: {} },
  roots: { listChanged: true },
  tasks: { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
};
const ANY_RESULT = z.looseObject({ task: z.looseObject({ taskId: z.string() }).optional() });

/** Answers all that a server can ask. What is asked as a task is done by the first time that it is polled. */
function answering(roots: object[]) {
  const results = new Map<unknown, object>();
  const now = new Date().toISOString();
  const task = (taskId: unknown, status: string) => ({
    taskId,
    status,
    ttl: null,
    createdAt: now,
    lastUpdatedAt: now,
  });
  const given = (params: Params, result: object) => {
    if (!params.task) return result;
    const taskId = randomUUID();
    results.set(taskId, result);
    return { task: task(taskId, "working") };
  };
  const handlers: Record<string, (params: Params) => object | undefined> = {
    "roots/list": () => ({ roots }),
    "elicitation/create": (params) => given(params, { action: "decline" }),
    "sampling/createMessage": (params) =>
      given(params, {
        role: "assistant",
        model: "scripted",
        content: { type: "text", text: JSON.stringify(params) },
      }),
    "tasks/get": ({ taskId }) => task(taskId, "completed"),
    "tasks/result": ({ taskId }) => results.get(taskId),
  };
  return async ({ method, params = {} }: { method: string; params?: Params }) =>
    handlers[method](params) as never;
}

/** An official client with every ability of 2025-11-25. Given a command, it starts the server itself. */
export async function capableClient(
  version: "1.x" | "2.x",
  target: Target,
  roots = [{ uri: "file:///work/project", name: "Project" }],
) {
  const [Official, Http, Stdio] =
    version === "1.x"
      ? ([ClientV1, HttpV1, StdioV1] as never)
      : ([Client, StreamableHTTPClientTransport, StdioClientTransport] as const);
  const client = new Official(INFO, { capabilities: CAPABILITIES });
  // The 2.x client has no typed handlers for tasks.
  client.fallbackRequestHandler = answering(roots);
  await client.connect(
    "url" in target
      ? new Http(new URL(target.url), {
          requestInit: { headers: { authorization: `Bearer ${target.token}` } },
        })
      : new Stdio({ ...target, stderr: "ignore" }),
  );
  const request = (method: string, params: Params = {}) => client.request({ method, params }, ANY_RESULT);

  /** Runs a call as a task, and gathers what each of the methods for tasks says of it. */
  async function runTask(params: Params) {
    const { taskId } = (await request("tools/call", { ...params, task: { ttl: 60_000 } })).task!;
    while ((await request("tasks/get", { taskId })).status === "working") await sleep(200);
    const result = await request("tasks/result", { taskId });
    const { tasks } = (await request("tasks/list")) as { tasks: { taskId: string }[] };
    const listed = tasks.find((task) => task.taskId === taskId);
    return { result, listed, state: await request("tasks/get", { taskId }) };
  }
  return { client, request, runTask };
}
