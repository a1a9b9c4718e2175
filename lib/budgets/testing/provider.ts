import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { document } from "@/e2e/support/documents";
import type { ApiClient } from "@/lib/api/router";
import { answerOf, type Counts, DEFAULT_COUNTS, eventsOf, frame } from "./answers";

export const PROVIDER_KEY = "provider-key-4f1c9a7e52d0";

interface ProviderCall {
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  body: { model: string; stream?: boolean; [field: string]: unknown };
}

/** Answers a call in its own way, or returns the counts for an ordinary answer to report. */
type Script = (call: ProviderCall, response: ServerResponse) => Promise<Counts | unknown> | Counts | unknown;

/** A model provider on loopback that speaks all three APIs, and remembers what it was sent and reported. */
export async function startProvider() {
  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const sent = await text(request);
    const call = { path: request.url!, headers: request.headers, text: sent, body: JSON.parse(sent || "{}") };
    provider.calls.push(call);
    const scripted = await provider.script?.(call, response);
    if (response.headersSent || response.destroyed) return;
    const counts = (scripted as Counts | undefined) ?? DEFAULT_COUNTS;
    provider.reported.push(counts);
    if (call.body.stream) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of eventsOf(call, counts)) response.write(frame(event));
      response.end();
    } else {
      response.writeHead(200, { "content-type": "application/json", "request-id": "req_scripted" });
      response.end(JSON.stringify(answerOf(call, counts)));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const provider = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls: [] as ProviderCall[],
    reported: [] as Counts[],
    script: undefined as Script | undefined,
    reset() {
      Object.assign(provider, { calls: [], reported: [], script: undefined });
    },
    close() {
      server.close().closeAllConnections();
    },
  };
  return provider;
}

export type Provider = Awaited<ReturnType<typeof startProvider>>;

/** A dollar for a thousand tokens of output, and nothing else, which keeps sums easy to follow. */
const FLAT = { model: "flat", input: 0, output: 1000 };

/** Publishes `claude` and `gpt` in front of a scripted provider, for holders of the role `models`. */
export async function publishProviders(admin: ApiClient, url: string) {
  const provider = (name: string, api: string) =>
    document("ModelProvider", name, { api, url, secret: `${name}-key`, roles: ["models"], prices: [FLAT] });
  await admin.documents.apply({
    text: document("Role", "models", {}) + provider("claude", "anthropic") + provider("gpt", "openai"),
  });
  for (const name of ["claude-key", "gpt-key"]) await admin.secrets.set({ name, value: PROVIDER_KEY });
}

/** What the model `flat` reports to cost that many dollars. */
export const costing = (usd: number): Counts => ({
  fresh: 0,
  cacheRead: 0,
  cacheWrite: 0,
  output: usd * 1000,
});
