import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Page, test } from "@playwright/test";
import { FIRST_HOLD_HREF } from "@/components/drafts/links";
import { packagePath } from "@/lib/base/package-root";
import { expect, signIn } from "./support/browser";
import { run, succeed } from "./support/commands";
import { type Inspector, openInspector } from "./support/inspector";
import { PASSWORD, type Server, startServer } from "./support/server";
import { NO_ID, VIEWS } from "./support/views";

let server: Server;
let inspector: Inspector;
let page: Page;

const main = () => page.getByRole("main");
const button = (name) => page.getByRole("button", { name, exact: true });

async function open(path) {
  await page.goto(server.publicUrl + path);
  await inspector.settled();
}

async function fillWithSamples() {
  await server.kill();
  const script = packagePath("e2e/support/sample-workspace.ts");
  await succeed(
    run(process.execPath, ["--import", "tsx", script, server.dataDir], { env: server.adminHome.env }),
  );
  await server.restart();
}

/** Gives a group of tests one server and one signed-in page, and looks at every page there. */
function tour(state: "empty" | "full") {
  test.beforeAll(async ({ browser }) => {
    server = await startServer();
    if (state === "full") await fillWithSamples();
    inspector = await openInspector(browser, state);
    ({ page } = inspector);
    await signIn(page, server);
  });
  test.afterEach(() => expect(inspector.faults.splice(0)).toEqual([]));
  test.afterAll(() => page.context().close().finally(server.close));

  for (const [route, views] of Object.entries(VIEWS)) {
    for (const [variant, address] of Object.entries(views[state])) {
      const name = `${route} ${variant}`.trim();
      test(`${name} and its tabs are accessible in light and dark, and fit a phone`, async () => {
        await open(typeof address === "string" ? address : await address(server.admin));
        await expect(page.getByText(/^(Page n|N)ot found$/)).toHaveCount(page.url().includes(NO_ID) ? 1 : 0);
        await inspector.inspectWithTabs(name);
      });
    }
  }
}

/** Opens a page's dialog, and looks at it. */
async function inspectDialog(path: string, opener: string) {
  await open(path);
  await button(opener).first().click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await inspector.inspect(`dialog ${opener}`);
}

test.describe.configure({ mode: "parallel" });

test("no page is left out of the tour", () => {
  const routes = readdirSync(packagePath("app"), { recursive: true, encoding: "utf8" })
    .map((file) => `/${file}`)
    .filter((file) => file.endsWith("/page.tsx"))
    .map(dirname);
  expect(Object.keys(VIEWS).sort()).toEqual(routes.sort());
});

test.describe("on a new server", () => {
  test.describe.configure({ mode: "default" });
  test("the overview is a checklist", async () => {
    await expect(page.getByText("0 of 4 steps done")).toBeVisible();
  });

  tour("empty");

  test("a wrong address says so", async () => {
    await open("/nowhere");
    await expect(page.getByRole("heading", { name: "Page not found" })).toBeVisible();
    await inspector.inspect("not-found");
  });

  test("the dialogs of a first day are accessible", async () => {
    await inspectDialog("/console/machines", "New token");
    await inspectDialog("/console/drafts/new?kind=PolicySet", "Add a rule");
    await inspectDialog("/self-service/devices", "Add a device");
    await inspectDialog("/console/servers?tab=secrets", "Set tickets-token");
    await page.setViewportSize({ width: 390, height: 844 });
    await open("/console");
    await button("Menu").click();
    await inspector.inspect("dialog menu");
  });

  test("the policy that the checklist offers completes its step as it is", async () => {
    await open(FIRST_HOLD_HREF);
    await button("Review and publish").click();
    await expect(button("Publish")).toBeVisible();
    for (const risk of await main().getByRole("checkbox").all()) await risk.check();
    await button("Publish").click();
    await expect.poll(async () => (await server.admin.overview.firstRun()).gated).toBe(true);
  });
});

test.describe("in a busy workspace", () => {
  test.describe.configure({ mode: "default" });
  tour("full");

  test("the checklist gives way to charts once an approved call has run", async () => {
    await open("/console");
    await expect(main().getByRole("link", { name: "engineering/no-force-push" })).toBeVisible();
    await expect(main().getByRole("link", { name: "network-trial/no-curl" })).toBeVisible();
    expect(await server.admin.overview.firstRun()).toEqual({
      connected: true,
      decided: true,
      gated: true,
      approved: true,
    });
    await expect(page.getByText("steps done")).toBeHidden();
  });

  test("a request names the agent that asks, with its version", async () => {
    await open("/console/approvals");
    await main()
      .getByRole("link", { name: /npm publish/ })
      .click();
    const agent = page.getByRole("region", { name: "Details" }).locator("dt:text-is('Agent') + dd");
    await expect(agent).toHaveText("codex 0.98.0");
  });

  test("an auditor sees who approved what", async () => {
    await open("/console/audit");
    await page.getByLabel("Event").selectOption("Approvals given");
    await expect(main().locator("tbody tr")).toHaveText([/Approvedadmin.*kubectl rollout restart/]);
  });

  test("an agent's markup stays text, and the browser would not run it if it did not", async () => {
    await open("/console/audit?text=onerror");
    await main().getByRole("row").filter({ hasText: "echo" }).click();
    await expect(page.getByRole("dialog")).toContainText("echo '<img src=x onerror=alert(1)>U+202Egnp.exe'");
    await inspector.inspect("audit-record");

    await page.evaluate(() =>
      document.body.insertAdjacentHTML("beforeend", '<img src=x onerror="document.title=1">'),
    );
    await expect.poll(() => inspector.faults).toEqual([expect.stringContaining("inline event handler")]);
    await expect(page).toHaveTitle("Audit · Countersign");
    inspector.faults.length = 0;
  });

  test("the audit follows new records, exports what is filtered, and verifies", async () => {
    await open("/console/audit");
    await page.getByLabel("Event").selectOption("Users");
    await server.admin.users.create({ name: "newcomer" });
    await expect(main().getByRole("row").nth(1)).toContainText("newcomer");

    await button("Export").click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("menuitem", { name: "JSON" }).click(),
    ]);
    const kinds = JSON.parse(readFileSync(await download.path(), "utf8")).map(({ kind }) => kind);
    expect(new Set(kinds)).toEqual(new Set(["user.created", "user.changed"]));

    await button("Verify").click();
    await expect(page.getByText("The audit is whole")).toBeVisible();
  });

  test("older records hold still while they are read, and a second tab is live without a stream of its own", async () => {
    await open("/console/audit");
    await button("Load older records").click();
    await expect(main().getByRole("row")).toHaveCount(101);

    const tab = await page.context().newPage();
    const requested: string[] = [];
    tab.on("request", (request) => requested.push(request.url()));
    await tab.goto(`${server.publicUrl}/console/users`);
    await expect(tab.getByRole("link", { name: "newcomer" })).toBeVisible();
    await server.admin.users.create({ name: "latecomer" });
    await expect(tab.getByRole("link", { name: "latecomer" })).toBeVisible();
    expect(requested.filter((url) => url.includes("changes/watch"))).toEqual([]);
    await tab.close();

    await expect(main()).not.toContainText("latecomer");
    await button("Resume").click();
    await expect(main().getByRole("row").nth(1)).toContainText("latecomer");
  });

  test("an admin reads a transcript, which is audited, and revokes the session", async () => {
    await page.keyboard.press("Control+k");
    await page.getByLabel("Page name").fill("sess");
    await page.keyboard.press("Enter");
    await main().getByRole("link", { name: "deploy-bot" }).click();
    await page.getByRole("tab", { name: "Transcript" }).click();
    await button("Read the transcript").click();
    await expect(main()).toContainText("The ticket said: <img src=x");
    await inspector.inspect("transcript");

    await button("Revoke").click();
    await page.getByLabel("Reason").fill("Wrong branch");
    await button("Revoke session").click();
    await expect(main()).toContainText("Wrong branch");
    expect((await server.admin.audit.search({ kind: "transcript.read" })).items).toMatchObject([
      { user: "admin" },
    ]);
  });

  test("an admin creates an agent, gives it a token and changes its roles", async () => {
    await open("/console/users");
    await button("New user").click();
    await page.getByRole("radio", { name: "Agent" }).click();
    await page.getByLabel("Name", { exact: true }).fill("Docs-Bot");
    await page.getByRole("checkbox", { name: "developer" }).check();
    await inspector.inspect("new-user");
    await button("Create user").click();
    await expect(page.getByRole("heading", { name: "docs-bot" })).toBeVisible();

    await button("New token").click();
    await page.getByRole("radio", { name: "API" }).click();
    await button("Create token").click();
    const authorization = `Bearer ${await page.getByText(/^cs_api_/).textContent()}`;
    await page.keyboard.press("Escape");

    await button("Edit").click();
    await page.getByRole("checkbox", { name: "developer" }).uncheck();
    await page.getByRole("checkbox", { name: "straza-draft-config" }).check();
    await button("Save").click();
    await expect(page.getByRole("dialog")).toBeHidden();
    const me = await (await fetch(`${server.url}/api/v1/me`, { headers: { authorization } })).json();
    expect(me).toMatchObject({ name: "docs-bot", sponsor: "admin", roles: ["straza-draft-config"] });
  });

  test("a viewer is offered no changes and no settings", async () => {
    await server.admin.users.change({ name: "noor", password: PASSWORD });
    await signIn(page, server, "noor", "/console/users");
    await expect(main().getByRole("link", { name: "docs-bot" })).toBeVisible();
    await expect(button("New user").or(page.getByRole("link", { name: "Settings" }))).toHaveCount(0);
    await open("/console/settings");
    await expect(main()).toContainText("This page needs the console role admin");
  });
});
