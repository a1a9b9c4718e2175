import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { type Page, test } from "@playwright/test";
import { CONSOLE_ROUTES, SELF_SERVICE_ROUTES } from "@/components/shell/routes";
import { expect, signIn } from "./support/browser";
import { run, succeed } from "./support/commands";
import { PASSWORD, type Server, startServer } from "./support/server";

/** Set it to a folder to keep a picture of every page. */
const SCREENSHOTS = process.env.SCREENSHOTS;
const DESKTOP = { width: 1440, height: 900 };
const PHONE = { width: 390, height: 844 };

let server: Server;
let page: Page;
let faults: string[] = [];

test.describe.configure({ mode: "serial" });
test.beforeAll(async ({ browser }) => {
  server = await startServer();
  page = await (await browser.newContext({ viewport: DESKTOP })).newPage();
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  page.on(
    "console",
    (line) => line.text().includes("Content Security Policy") && faults.push(`${page.url()}: ${line.text()}`),
  );
  await signIn(page, server);
});
test.afterEach(() => expect(faults.splice(0)).toEqual([]));
test.afterAll(() => server.close());

const main = () => page.getByRole("main");
const button = (name) => page.getByRole("button", { name, exact: true });

async function settled() {
  await expect(page.getByRole("heading", { level: 1, includeHidden: true })).toBeVisible();
  await expect(page.locator("[aria-busy=true], figure:not(:has(svg))")).toHaveCount(0);
}

async function open(path) {
  const response = await page.goto(server.publicUrl + path);
  if (!response?.ok() && path !== "/nowhere") faults.push(`${path}: there is no such page`);
  await settled();
}

/** Checks what is on the screen: in light, in dark, and at a phone's width. */
async function inspect(name, themes: ("dark" | "light")[] = ["dark", "light"]) {
  const keep = (as) =>
    SCREENSHOTS && page.screenshot({ path: `${SCREENSHOTS}/${name.replaceAll("/", "-")}-${as}.png` });
  for (const colorScheme of themes) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toContainClass(colorScheme);
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    // Only the colours differ between the themes.
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    for (const { id, nodes } of violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    )) {
      faults.push(`${name} in ${colorScheme}: ${id} at ${nodes[0].html}`);
    }
    await keep(colorScheme);
  }
  await page.setViewportSize(PHONE);
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth), name).toBe(PHONE.width);
  await keep("phone");
  await page.setViewportSize(DESKTOP);
  if (await page.locator("img[src=x]").count()) faults.push(`${name}: an agent's markup became an element`);
  if (await page.getByText("This could not be loaded").count())
    faults.push(`${name}: its data failed to load`);
}

async function inspectWithTabs(name) {
  await inspect(name);
  for (const tab of (await main().getByRole("tab").all()).slice(1)) {
    await tab.click();
    await settled();
    await inspect(`${name}/${await tab.textContent()}`, ["light"]);
  }
}

const ROUTES = [...CONSOLE_ROUTES, ...SELF_SERVICE_ROUTES].map(({ href }) => href);

test("the pages outside the navigation are accessible, as is the first-run checklist", async () => {
  await expect(page.getByText("0 of 4 steps done")).toBeVisible();
  for (const path of [
    "/sign-in",
    "/setup",
    "/pair",
    "/nowhere",
    "/console",
    "/console/drafts/new?kind=PolicySet",
  ]) {
    await open(path);
    await inspect(`empty${path.split("?")[0]}`);
  }
});

test("every page is accessible while it is empty", async () => {
  for (const path of ROUTES.slice(1)) {
    await open(path);
    await inspect(`empty${path}`, ["light"]);
  }
});

test("the checklist gives way to charts once an approved call has run", async () => {
  await server.kill();
  const script = fileURLToPath(new URL("./support/sample-workspace.ts", import.meta.url));
  await succeed(
    run(process.execPath, ["--import", "tsx", script, server.dataDir], { env: server.adminHome.env }),
  );
  await server.restart();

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

for (const path of ROUTES) {
  test(`${path} is accessible on a busy server, with its tabs and the first page that it lists`, async () => {
    await open(path);
    const rows = main().locator(`table a[href^="${path}/"], li a[href^="${path}/"]`);
    const detail =
      path !== "/console" && (await rows.count()) > 0 && (await rows.first().getAttribute("href"));
    await inspectWithTabs(`full${path}`);
    if (!detail) return;
    await open(detail);
    await inspectWithTabs(`full${path}/detail`);
  });
}

test("an agent's markup stays text, and the browser would not run it if it did not", async () => {
  await open("/console/audit?text=onerror");
  await main().getByRole("row").filter({ hasText: "echo" }).click();
  await expect(page.getByRole("dialog")).toContainText("echo '<img src=x onerror=alert(1)>U+202Egnp.exe'");
  await inspect("full/audit-record");

  await page.evaluate(() =>
    document.body.insertAdjacentHTML("beforeend", '<img src=x onerror="document.title=1">'),
  );
  await expect.poll(() => faults).toEqual([expect.stringContaining("inline event handler")]);
  await expect(page).toHaveTitle("Audit · Countersign");
  faults = [];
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
  await inspect("full/transcript");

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
  await inspect("full/new-user");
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
