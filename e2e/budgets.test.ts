import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { packagePath } from "@/lib/base/package-root";
import { clientsFor } from "@/lib/budgets/testing/clients";
import { costing, type Provider, publishProviders, startProvider } from "@/lib/budgets/testing/provider";
import { newSpender } from "@/lib/budgets/testing/spender";
import { runSql, TEST_DIALECTS } from "@/lib/store/testing/databases";
import { STRAZA, scratchHome } from "./support/commands";
import { PASSWORD, type Server, spawnServer, startServer } from "./support/server";

const home = scratchHome();
let provider: Provider;
beforeAll(async () => {
  provider = await startProvider();
});
beforeEach(() => provider.reset());
afterAll(() => {
  provider.close();
  home.remove();
});

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  let server: Server;
  beforeAll(async () => {
    server = await startServer({ dialect });
    await publishProviders(server.admin, provider.url);
  });
  afterAll(() => server.close());

  test("a call in flight at a kill -9 is charged its reservation, and still counts against the limit", async () => {
    const { post, flat, charges } = await newSpender(server, { limit: { usd: 1 } });
    provider.script = (_, response) => once(response, "close");
    const lost = post("claude/v1/messages", { model: "flat", max_tokens: 1000 }).catch(() => "lost");
    await expect.poll(() => provider.calls.length).toBe(1);
    await server.kill("SIGKILL");
    expect(await lost).toBe("lost");
    // Another replica's call counts as lost only after a minute of silence.
    if (server.databaseUrl)
      await runSql(server.databaseUrl, `UPDATE "ModelReservation" SET "seenAt" = '2020-01-01'`);
    await server.restart();
    expect(await charges(1)).toMatchObject([{ usd: 1, basis: "reserved" }]);
    await expect(flat()).rejects.toMatchObject({ status: 402 });
  });

  test.runIf(dialect === "postgresql")(
    "50 calls across two replicas open one request, within a call each of the limit",
    async () => {
      const spender = await newSpender(server, {
        limit: { usd: 9.5 },
        on_exceed: "approval",
        raise_by: { usd: 100 },
      });
      const env = { ...home.env, STRAZA_DATABASE_URL: server.databaseUrl };
      const replica = await spawnServer(["--listen", "127.0.0.1:0", "--data-dir", server.dataDir], env);
      try {
        provider.script = () => sleep(20, costing(1));
        const clients = [spender, clientsFor(replica.url, spender.token)];
        const calls = Promise.all(Array.from({ length: 50 }, (_, index) => clients[index % 2]!.flat()));
        const count = async (table: string, where: string) =>
          Number(
            (
              await runSql(
                server.databaseUrl!,
                `SELECT count(*) FROM "${table}" WHERE "user" = '${spender.user}' AND ${where}`,
              )
            )[0].count,
          );
        await expect
          .poll(async () => provider.calls.length + (await count("AuditRecord", "kind = 'model.held'")), {
            interval: 200,
          })
          .toBe(50);
        expect([10, 11]).toContain(provider.calls.length);
        await server.admin.approvals.decide({
          ref: (await spender.pendingRequest()).ref,
          verdict: "approve",
        });
        await calls;
        await expect.poll(spender.standing).toMatchObject({ spent: 50, raised: 100 });
        expect(await count("Approval", "kind = 'budget'")).toBe(1);
      } finally {
        await replica.kill();
      }
    },
  );
});

describe("the commands", () => {
  let server: Server;
  let job: Record<string, string>;
  beforeAll(async () => {
    server = await startServer();
    await publishProviders(server.admin, provider.url);
    await server.admin.users.create({ name: "ci", type: "agent", sponsor: "admin", roles: ["models"] });
    await server.admin.users.create({ name: "erin", consoleRole: "editor", password: PASSWORD });
    job = { STRAZA_SERVER: server.url, STRAZA_TOKEN: await server.token("ci", "agent") };
  });
  afterAll(() => server.close());

  async function pendingOfJob() {
    const list = async () => (await server.admin.approvals.list({ stage: "pending", user: "ci" })).items;
    await expect.poll(async () => (await list()).length).toBe(1);
    return (await list())[0]!.ref;
  }

  test("a graceful stop answers held calls, and lets calls in flight finish and be charged", async () => {
    const [held, flying] = [
      await newSpender(server, { limit: { usd: 0.01 }, on_exceed: "approval" }),
      await newSpender(server),
    ];
    await held.flat();
    const answer = held.post("claude/v1/messages", { model: "flat" });
    await held.pendingRequest();
    provider.script = () => answer.then(() => costing(2));
    const finishing = flying.flat();
    await expect.poll(() => provider.calls.length).toBe(2);
    await server.restart();
    await finishing;
    expect([(await answer).status, (await answer).headers.get("x-should-retry")]).toEqual([503, "true"]);
    expect(await flying.charges(1)).toMatchObject([{ usd: 2, basis: "reported" }]);
  });

  test("straza run points both SDKs at the proxy, stops them at the limit, and passes the exit code on", async () => {
    provider.script = () => costing(0.3);
    const agent = `
        import Anthropic from "@anthropic-ai/sdk";
        import OpenAI from "openai";
        const call = { model: "flat", max_tokens: 10, messages: [] };
        await new Anthropic().messages.create(call);
        await new OpenAI().chat.completions.create(call);
        await new OpenAI().chat.completions.create(call).catch((error) => console.log(error.message));
        console.log(Object.values(process.env).includes("sk-own"), process.env.OPENAI_API_KEY);
        process.exit(7);`;
    const { code, stdout, stderr } = await home.straza(
      ["run", "--budget", "0.5", "--", process.execPath, "--input-type=module", "-e", agent],
      {
        env: {
          ...job,
          ANTHROPIC_API_KEY: "sk-own",
          ANTHROPIC_AUTH_TOKEN: "sk-own",
          OPENAI_API_KEY: "sk-own",
        },
        cwd: packagePath(),
      },
    );
    expect([code, stderr]).toEqual([
      7,
      "straza: this run spent $0.60 of $0.50 (600 tokens in 2 model calls).\n",
    ]);
    const [, key] = /^402 Straza: this run's budget is used up \(\$0\.60 of \$0\.50\).*\nfalse (\w+)\n$/.exec(
      stdout,
    )!;
    await expect(clientsFor(server.url, key!).flat()).rejects.toThrow("this run has ended");
    expect(await server.ctl(["budgets", "runs"])).toMatch(/ci +node +\$0\.60 +\$0\.50/);
  });

  test.each([
    [["run", "--budget", "1,5", "--", "true"], "such as 5 or 0.50"],
    [["run", "--on-exceed", "approval", "--", "true"], "Add --budget"],
    [["run", "--provider", "nope", "--", "true"], 'a model provider named "nope"'],
    [["run", "--", process.execPath, STRAZA, "run", "--budget", "99", "--", "true"], "already inside a run"],
    [["approval", "ask", "--title", "Go?", "--wait", "8d"], "up to 7 days"],
    [["approval", "ask", "--title", "Go?", "--approvers", ""], "--approvers is empty"],
    [["approval", "ask", "--title", "Go?", "--approvers", "kim"], "write each approver as"],
    [["approval", "ask", "--title", "Go?", "--approvers", "user:nobody"], "cannot be routed"],
  ])("straza %j fails and says why", async (args, cause) => {
    expect(await home.straza(args, { env: job })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  });

  test("approval ask exits 0 on approval, though the server was killed meanwhile", async () => {
    const asking = home.straza(["approval", "ask", "--title", "Deploy?", "--fact", "commit=4f1c", "--json"], {
      env: job,
    });
    const ref = await pendingOfJob();
    expect(await server.admin.approvals.get({ ref })).toMatchObject({
      title: "Deploy?",
      facts: [{ label: "commit", value: "4f1c" }],
    });
    await server.restart("SIGKILL");
    await (await server.apiAs("erin")).approvals.decide({ ref, verdict: "approve" });
    const { code, stdout } = await asking;
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { state: "approved", decidedBy: "erin" }]);
  });

  test("approval ask exits 1 on a denial or an expiry, and withdraws its request when stopped", async () => {
    const args = ["approval", "ask", "--title", "Deploy?"];
    const denied = home.straza(args, { env: job });
    await (await server.apiAs("erin")).approvals.decide({
      ref: await pendingOfJob(),
      verdict: "deny",
      reason: "Friday",
    });
    expect(await denied).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^Denied by erin .*Reason: Friday/),
    });
    expect(await home.straza([...args, "--wait", "1s"], { env: job })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("expired"),
    });

    const stopped = spawn(process.execPath, [STRAZA, ...args], { env: { ...home.env, ...job } });
    await once(stopped.stderr, "data");
    const ref = await pendingOfJob();
    stopped.kill("SIGTERM");
    expect((await once(stopped, "exit"))[0]).toBe(1);
    expect((await server.admin.approvals.get({ ref })).stage).toBe("expired");
  });

  test("the example documents publish, and strazactl reports on them", async () => {
    await server.ctl(["apply", "--yes", "-f", packagePath("examples/budgets/budgets.yaml")]);
    // The providers' addresses are only checked: nothing is published that could call them.
    await server.ctl(["apply", "--dry-run", "-f", packagePath("examples/budgets/provider.yaml")]);
    const { user, flat, charges } = await newSpender(server);
    await flat();
    await charges(1);
    expect(await server.ctl(["budgets", "list"])).toMatch(/monthly +workspace +month +\$[\d.]+ +\$2,000\.00/);
    expect(await server.ctl(["budgets", "show", "runaway"])).toContain("1,650 tokens");
    expect(await server.ctl(["budgets", "calls", "--user", user])).toMatch(
      /claude\/flat +1600 +400 +50 +\$0\.05 +reported/,
    );
    expect(JSON.parse(await server.ctl(["budgets", "spend", "--json"]))).toContainEqual({
      name: user,
      usd: 0.05,
      tokens: 1650,
      calls: 1,
      unpriced: 0,
    });
  });
});
