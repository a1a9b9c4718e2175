import { request } from "node:http";
import { pipeline } from "node:stream";
import { expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { run } from "../support/commands";
import { document } from "../support/documents";
import { listenOnLoopback, serveSessions } from "../support/mcp-http";
import { startServer } from "../support/server";
import { runsSuite } from "../support/suites";
import { fixtureServer } from "./fixture-server";

const BIN = packagePath("e2e/conformance/node_modules/.bin");

test.runIf(runsSuite("conformance"))(
  "every scenario of the MCP server conformance suite passes through the gateway",
  async ({ onTestFinished }) => {
    const [server, upstream] = await Promise.all([startServer(), serveSessions(fixtureServer)]);
    onTestFinished(() => server.close().finally(upstream.close));
    const access = [{ app: "fixture", tools: ["*"], prompts: ["*"], resources: ["*"] }];
    await server.apply(
      document("App", "fixture", { url: upstream.url }) + document("Role", "dev", { access }),
    );
    await server.ctl(["users", "create", "alice", "--role", "dev"]);
    const authorization = `Bearer ${await server.token("alice", "gateway")}`;

    // The suite cannot send a token. This adds one, and leaves Host, Origin and all else to the gateway.
    const front = await listenOnLoopback((incoming, outgoing) => {
      const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
      const onward = request(`${server.url}/mcp/fixture`, options, (response) => {
        outgoing.writeHead(response.statusCode!, response.headers).flushHeaders();
        pipeline(response, outgoing, () => {});
      });
      pipeline(incoming, onward, () => {});
    });
    onTestFinished(front.close);

    const { home, env } = server.adminHome;
    const { code, stdout } = await run(`${BIN}/node`, [`${BIN}/conformance`, "server", "--url", front.url], {
      cwd: home,
      env,
    });
    const scenarios = stdout.match(/^[✓✗] \S+: \d+ passed, \d+ failed$/gm) ?? [];
    expect(
      scenarios.filter((line) => !/^✓ .* 0 failed$/.test(line)),
      stdout,
    ).toEqual([]);
    expect([code, scenarios.length]).toEqual([0, 30]);
  },
);
