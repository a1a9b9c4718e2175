import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { ANSWER } from "@/lib/budgets/testing/answers";
import { clientsFor, MESSAGES } from "@/lib/budgets/testing/clients";
import { costing, type Provider, publishProviders, startProvider } from "@/lib/budgets/testing/provider";
import { journalApp, write } from "@/lib/flows/testing/journal";
import { PROGRAMS } from "./harnesses/support/drive";
import { runSealed } from "./harnesses/support/sandbox";
import { expect, signIn, test } from "./support/browser";
import { STRAZA, scratchHome } from "./support/commands";
import { document } from "./support/documents";
import { PASSWORD, type Server } from "./support/server";
import { runsSuite } from "./support/suites";

let provider: Provider;
test.beforeEach(async ({ server }) => {
  provider = await startProvider();
  await publishProviders(server.admin, provider.url);
  await server.admin.users.create({ name: "alice", roles: ["models"] });
});
test.afterEach(() => provider.close());

/** The inbox opens on its first request. */
async function approve(page: Page, server: Server, title: RegExp) {
  await page.goto(`${server.publicUrl}/console/approvals`);
  await expect(page.getByRole("article")).toContainText(title);
  await page.getByRole("button", { name: /^Approve\b/ }).click();
}

async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

test("both SDKs are held at a limit, and go on after an approval in the browser", async ({
  page,
  server,
}) => {
  await server.apply(
    document("Budget", "daily", { scope: "agent", period: "day", limit: { usd: 2 }, on_exceed: "approval" }),
  );
  const { anthropic, openai, flat, requests } = clientsFor(
    server.url,
    await server.token("alice", "gateway"),
  );
  provider.script = () => costing(2);
  await flat();
  provider.script = () => costing(0.5);
  const call = { model: "flat", max_tokens: 500, messages: MESSAGES };
  const held = Promise.all([
    anthropic.messages.stream(call).finalText(),
    openai.chat.completions.stream(call).finalContent(),
  ]);

  await signIn(page, server);
  expect(provider.calls.length).toBe(1);
  await approve(page, server, /Raise the budget "daily" by \$2\.00/);
  expect([await held, requests()]).toEqual([[ANSWER, ANSWER], 3]);

  await page.goto(`${server.publicUrl}/console/budgets`);
  await expect(page.getByRole("row", { name: /daily/ })).toContainText("$3.00 of $4.00");
  await page.getByRole("link", { name: "daily" }).click();
  await expect(page.getByRole("figure", { name: "Spend by day" })).toContainText("$4");
  await expect(page.getByRole("table", { name: "Model calls" }).getByRole("row")).toHaveCount(4);
  await expectAccessible(page);
});

test("Claude Code under straza run is held at its limit, and finishes after an approval in the browser", async ({
  page,
  server,
}) => {
  test.skip(!runsSuite("harnesses"), "needs the real harnesses");
  const { home, remove } = scratchHome();
  // The first answer uses the budget up, and makes Claude Code come back with a tool's result.
  provider.script = () => ({
    fresh: 2000,
    cacheRead: 300,
    cacheWrite: 200,
    output: 100,
    tool: provider.calls.length === 1 ? { name: "Bash", input: { command: "true" } } : undefined,
  });
  const { command, env } = PROGRAMS["claude-code"].start(provider.url, home);
  const running = runSealed(
    [
      process.execPath,
      STRAZA,
      "run",
      "--budget",
      "0.001",
      "--on-exceed",
      "approval",
      "--",
      ...command,
      "--allowedTools",
      "Bash",
    ],
    {
      home,
      cwd: home,
      reach: [server.url],
      env: { ...env, STRAZA_SERVER: server.url, STRAZA_TOKEN: await server.token("alice", "agent") },
    },
  );

  await signIn(page, server);
  await expect
    .poll(async () => (await server.admin.approvals.list({ stage: "pending" })).items.length, {
      timeout: 100_000,
    })
    .toBe(1);
  expect(provider.calls.length).toBe(1);
  await approve(page, server, /Raise the budget of alice's run/);
  const { code, stdout, stderr } = await running;
  remove();
  expect([code, stdout.trim()], stderr).toEqual([0, ANSWER]);
  expect(stderr).toContain("5,200 tokens in 2 model calls");
  await page.goto(`${server.publicUrl}/console/budgets?tab=runs`);
  await expect(page.getByRole("row", { name: /claude/ })).toContainText("Ended");
});

test("a flow is started, approved and followed step by step in the console", async ({ page, server }) => {
  const journal = journalApp();
  const steps = [
    { id: "a", ...write("${inputs.version}") },
    { approval: { title: "Release ${inputs.version}?" } },
    write("released ${steps.a.json.wrote}"),
  ];
  await server.apply(journal.documents + document("Flow", "release", { inputs: { version: {} }, steps }));
  await server.admin.users.create({
    name: "erin",
    consoleRole: "editor",
    roles: ["writers"],
    password: PASSWORD,
  });

  await signIn(page, server, "erin", "/console/flows");
  await page.getByRole("button", { name: "Start release" }).click();
  await page.getByLabel("version").fill("1.4 <b>");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  const timeline = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  await expect(timeline).toContainText([/Succeeded/, /Release 1\.4 <b>\?Waiting/, /Not reached/]);
  await expectAccessible(page);

  const other = await page.context().browser()!.newPage();
  await signIn(other, server);
  await approve(other, server, /Release 1\.4/);
  await expect(timeline).toContainText([/Succeeded/, /Approved by admin/, /Succeeded/]);
  expect(journal.entries()).toEqual(["1.4 <b>", "released 1.4 <b>"]);
  await other.close();
  journal.remove();
});

test("a call that was lost with its server is made again, or passed over, only when a person says so", async ({
  page,
  server,
}) => {
  const journal = journalApp();
  const latch = journal.latch("slow");
  const steps = [write("${inputs.name}", { until: latch.path }), write("after ${inputs.name}")];
  await server.apply(journal.documents + document("Flow", "slow", { inputs: { name: {} }, steps }));
  await server.admin.users.change({ name: "admin", grant: ["writers"] });
  const start = (name: string) => server.admin.flows.start({ name: "slow", inputs: { name } });
  const [skipped, retried] = [await start("skipped"), await start("retried")];
  await expect.poll(journal.entries).toHaveLength(2);
  await server.restart("SIGKILL");
  latch.open();
  journal.clear();

  const warning = page.getByText("A call may or may not have run");
  const timeline = page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  await signIn(page, server, "admin", `/console/flows/${skipped.id}`);
  await expect(warning).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "It ran: go on" }).click();
  await page.getByRole("button", { name: "Go on", exact: true }).click();
  await expect(timeline).toContainText([/Skipped/, /Succeeded/]);
  expect(journal.entries()).toEqual(["after skipped"]);

  await page.goto(`${server.publicUrl}/console/flows/${retried.id}`);
  await page.getByRole("button", { name: "It did not run: call again" }).click();
  await page.getByRole("button", { name: "Call again", exact: true }).click();
  await expect(timeline).toContainText([/Succeeded/, /Succeeded/]);
  await expect(warning).toBeHidden();
  expect(journal.entries()).toEqual(["after skipped", "retried", "after retried"]);
  journal.remove();
});
