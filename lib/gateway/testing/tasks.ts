import { onTestFinished, vi } from "vitest";
import { textOf } from "@/e2e/support/mcp";
import { packagePath } from "@/lib/base/package-root";
import { capableClient } from "./everything";
import type { GatewayServer } from "./gateway";

export const TASK_SERVER = {
  command: process.execPath,
  args: [packagePath("lib/gateway/testing/task-server.mjs")],
};

/** A client with every ability and its stream open, for one test. `heard` has its notifications. */
export async function listeningClient(
  server: GatewayServer,
  { token }: { token: string },
  path: string,
  roots?: { uri: string; name: string }[],
) {
  const connected = await capableClient("1.x", { url: server.url + path, token }, roots);
  const { client, request } = connected;
  onTestFinished(() => client.close());
  const heard: { method: string; params?: Record<string, unknown> }[] = [];
  client.removeNotificationHandler("notifications/progress");
  client.fallbackNotificationHandler = async ({ method, params }) => void heard.push({ method, params });
  const { listeners } = server.gateway.parts.clients;
  await vi.waitUntil(
    () => [...listeners.keys()].some((key) => key.endsWith(client.transport!.sessionId!)),
    30_000,
  );
  return {
    ...connected,
    heard,
    /** What a tool of the task server answers. */
    call: async (name: string, args: object = {}, more?: object) =>
      JSON.parse(textOf(await request("tools/call", { name, arguments: args, ...more }))),
    /** Begins a task, and returns its id. */
    begin: async (name: string, more?: object) =>
      (await request("tools/call", { name, task: {}, ...more })).task!.taskId,
  };
}
