import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, Refusal } from "@/lib/base/errors";
import type { LoadedSettings } from "@/lib/settings/schema";
import { pageHandler } from "./pages";
import { type DirectRoutes, requestRouter } from "./router";
import { type Runtime, startRuntime } from "./runtime";
import { shareRuntime } from "./shared";

export interface RunningServer {
  runtime: Runtime;
  /** Where it listens, which behind a proxy is not the public URL. */
  url: string;
  stop(): Promise<void>;
}

/** How long calls that are already running get to finish when the server stops. */
const DRAIN_MS = 10_000;

async function listen(server: Server, address: string): Promise<{ host: string; port: number }> {
  const colon = address.lastIndexOf(":");
  const host = address.slice(0, colon);
  try {
    server.listen({
      host: host.replace(/^\[|\]$/g, ""),
      port: Number(address.slice(colon + 1)),
      backlog: 4096,
    });
    await once(server, "listening");
  } catch (cause) {
    throw new Refusal(
      "CONFLICT",
      `Cannot listen on ${address} (${messageOf(cause)}). Choose another address with --listen.`,
    );
  }
  return { host, port: (server.address() as AddressInfo).port };
}

async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), "close");
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}

export async function serve(
  settings: LoadedSettings,
  routes: DirectRoutes,
  dev = false,
): Promise<RunningServer> {
  // Longer than a proxy or a client keeps an idle connection, so that it is never closed under a request.
  const server = createServer({ keepAliveTimeout: 75_000 });
  // The port is bound first, because the default public URL follows it. Early requests wait.
  const early: Parameters<RequestListener>[] = [];
  server.on("request", (request, response) => early.push([request, response]));
  const { host, port } = await listen(server, settings.listen);
  const publicUrl = settings.server.publicUrl ?? `http://localhost:${port}`;
  const runtime = await startRuntime({ ...settings, server: { ...settings.server, publicUrl } }).catch(
    (error) => {
      server.close().closeAllConnections();
      throw error;
    },
  );

  shareRuntime(runtime);
  const listener = requestRouter(runtime.core, routes, pageHandler(server, dev));
  server.removeAllListeners("request").on("request", listener);
  for (const exchange of early.splice(0)) listener(...exchange);

  return {
    runtime,
    url: `http://${host}:${port}`,
    async stop() {
      runtime.core.jobs.beginStop();
      await drain(server);
      await runtime.close();
    },
  };
}
