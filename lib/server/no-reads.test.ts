import { AsyncLocalStorage } from "node:async_hooks";
import Database from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { document } from "@/e2e/support/documents";
import { countingApp, postMcp } from "@/e2e/support/mcp";
import { startTestServer } from "./testing/server";

test("after a token's first call, allowing and denying at the gateway read no database", async () => {
  const server = await startTestServer();
  onTestFinished(server.close);
  const rules = [{ id: "no", toolNames: { deny: ["echo"] }, when: [{ arg: "message", equals: "no" }] }];
  await server.admin.documents.apply({
    text:
      document("App", "counting", countingApp(server.core.settings.dataDir).spec) +
      document("Role", "dev", { access: [{ app: "counting", tools: ["*"] }] }) +
      document("PolicySet", "rules", { rules }),
  });
  await server.addUser({ name: "alice", roles: ["dev"] });
  const { secret } = await server.admin.tokens.create({ user: "alice", kind: "gateway" });
  async function echo(message: string) {
    const params = { name: "counting__echo", arguments: { message } };
    return (await postMcp(`${server.url}/mcp`, secret, { id: 1, method: "tools/call", params })).answer.result
      .isError;
  }

  // Background jobs use the same connection, so only what a request causes is counted.
  const inRequest = new AsyncLocalStorage<true>();
  const { mcp } = server.endpoints;
  server.endpoints.mcp = (request) => inRequest.run(true, () => mcp(request));
  const { prepare } = Database.prototype;
  const reads: string[] = [];
  const spy = vi.spyOn(Database.prototype, "prepare").mockImplementation(function (sql: string) {
    if (inRequest.getStore() && sql.startsWith("SELECT")) reads.push(sql);
    return prepare.call(this, sql);
  });
  onTestFinished(() => spy.mockRestore());

  await echo("first");
  expect(reads.splice(0).join()).toContain("Token");
  expect([await echo("yes"), await echo("no")]).toEqual([undefined, true]);
  expect(reads).toEqual([]);
});
