import { expect, test } from "vitest";
import { ANSWER } from "@/lib/budgets/testing/answers";
import { costing, publishProviders, startProvider } from "@/lib/budgets/testing/provider";
import { STRAZA, scratchHome } from "../support/commands";
import { document } from "../support/documents";
import { startServer } from "../support/server";
import { runsSuite } from "../support/suites";
import { runSealed } from "./support/sandbox";

test.runIf(runsSuite("harnesses"))(
  "Codex is metered under straza run, and stops at a blocking budget",
  async ({ onTestFinished }) => {
    const [server, provider, { home, remove }] = [await startServer(), await startProvider(), scratchHome()];
    onTestFinished(async () => {
      await server.close();
      provider.close();
      remove();
    });
    await publishProviders(server.admin, provider.url);
    await server.admin.users.create({ name: "alice", roles: ["models"] });
    await server.apply(document("Budget", "each", { scope: "agent", limit: { usd: 1 } }));
    provider.script = () => costing(1);
    const env = { STRAZA_SERVER: server.url, STRAZA_TOKEN: await server.token("alice", "agent") };
    const codex = ["codex", "exec", "--skip-git-repo-check", "--model", "flat", "Say hello."];
    const run = () =>
      runSealed([process.execPath, STRAZA, "run", "--", ...codex], {
        home,
        cwd: home,
        reach: [server.url],
        env,
      });

    expect(await run()).toMatchObject({
      code: 0,
      stdout: `${ANSWER}\n`,
      stderr: expect.stringContaining("this run spent $1.00"),
    });
    expect(await run()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('the budget "each" is used up'),
    });
    expect(provider.calls.length).toBe(1);
  },
);
