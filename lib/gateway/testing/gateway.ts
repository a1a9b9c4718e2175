import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Client, ClientOptions } from "@modelcontextprotocol/client";
import { document } from "@/e2e/support/documents";
import { countingApp, mcpClient, postMcp } from "@/e2e/support/mcp";
import { startTestServer } from "@/lib/server/testing/server";

/** The options that make the official client speak 2026-07-28. */
export const STATELESS_CLIENT: ClientOptions = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

const EVERYTHING = { tools: ["*"], prompts: ["*"], resources: ["*"] };

/** A test server with the users alice and bob, who both hold the role `dev`. */
export async function startGatewayServer(options?: Parameters<typeof startTestServer>[0]) {
  const server = await startTestServer(options);
  const folder = mkdtempSync(join(tmpdir(), "gateway-"));
  const clients: Client[] = [];
  const access = new Map<string, object>();
  const apply = (text: string) => server.admin.documents.apply({ text });
  await apply(document("Role", "dev", {}));

  async function addAgent(name: string, roles = ["dev"]) {
    const api = await server.addUser({ name, roles });
    const { secret: token, id } = await server.admin.tokens.create({ user: name, kind: "gateway" });
    return {
      api,
      token,
      session: id,
      async connect(path = "/mcp", clientOptions?: ClientOptions) {
        const client = await mcpClient(server.url + path, token, clientOptions);
        clients.push(client);
        return client;
      },
      post: (body: string | object, headers?: Record<string, string>, path = "/mcp") =>
        postMcp(server.url + path, token, body, headers),
      /** The response to one call, made without a session. */
      async call(tool: string, args: object = {}) {
        const body = { id: 1, method: "tools/call", params: { name: tool, arguments: args } };
        return (await postMcp(`${server.url}/mcp`, token, body)).answer;
      },
    };
  }

  /** Publishes an App, and lets `dev` reach this much of it. */
  function publish(app: string, spec: object, row: object = EVERYTHING) {
    access.set(app, { app, ...row });
    return apply(document("App", app, spec) + document("Role", "dev", { access: [...access.values()] }));
  }

  return {
    ...server,
    folder,
    apply,
    publish,
    addAgent,
    alice: await addAgent("alice"),
    bob: await addAgent("bob"),
    /** Publishes a counting server of its own. */
    async counting(
      app: string,
      { env, ...spec }: { env?: Record<string, string>; [field: string]: unknown } = {},
      row?: object,
    ) {
      const counting = countingApp(folder, app, env);
      const { warnings } = await publish(app, { ...counting.spec, ...spec }, row);
      return { ...counting, warnings };
    },
    /** Publishes a PolicySet of rules on one App's tools. */
    rules: (app: string, rules: object[]) =>
      apply(
        document("PolicySet", app, {
          rules: rules.map((rule) => ({ tools: ["mcp.call"], apps: [app], ...rule })),
        }),
      ),
    async records(where: { target?: string; kind?: string }) {
      const rows = await server.core.db.auditRecord.findMany({ where, orderBy: { seq: "asc" } });
      return rows.map((row) => ({ ...row, details: JSON.parse(row.details) }));
    },
    async close() {
      await Promise.all(clients.map((client) => client.close()));
      await server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type GatewayServer = Awaited<ReturnType<typeof startGatewayServer>>;

export const toolNames = async (client: Client) =>
  (await client.listTools(undefined, { cacheMode: "bypass" })).tools.map(({ name }) => name);
