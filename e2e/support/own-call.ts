import { setTimeout as sleep } from "node:timers/promises";
import { document } from "./documents";
import { countingApp, mcpClient, textOf } from "./mcp";
import { PASSWORD, type Server } from "./server";

/** Creates alice, whose agent's calls to the counting server wait for her own confirmation. */
export async function aliceConfirms(server: Server, approve: object = {}) {
  const app = countingApp(server.adminHome.home);
  const rule = { id: "confirm", tools: ["mcp.call"], apps: ["counting"], effect: "allow", mode: "confirm" };
  await server.apply(
    document("App", "counting", app.spec) +
      document("Role", "dev", { access: [{ app: "counting", tools: ["*"] }] }) +
      document("PolicySet", "own", { rules: [{ ...rule, approve: { timeoutSeconds: 600, ...approve } }] }),
  );
  await server.admin.users.create({
    name: "alice",
    password: PASSWORD,
    roles: ["dev"],
    email: "alice@example.com",
  });
  const agent = await mcpClient(`${server.url}/mcp`, await server.token("alice", "gateway"));
  const pending = async () => (await server.admin.approvals.list({ stage: "pending" })).items[0]?.ref;
  return {
    app,
    agent,
    /** Makes a call, and resolves once it is held. */
    async call(message: string) {
      const answer = agent.callTool({ name: "counting__echo", arguments: { message } }).then(textOf, String);
      let ref: string | undefined;
      while (!ref) ref = await sleep(50).then(pending);
      return { ref, answer };
    },
  };
}
