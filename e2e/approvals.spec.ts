import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { packagePath } from "@/lib/base/package-root";
import { SIGN_IN_HEADER } from "@/lib/identity/sign-in-header";
import { publishGates, refIn } from "./support/approvals";
import { expect, signIn, test } from "./support/browser";
import { document } from "./support/documents";
import { mcpClient, textOf } from "./support/mcp";
import { openPhone } from "./support/phone";
import { PASSWORD } from "./support/server";

const FILESYSTEM = packagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const requestOn = (page: Page) => page.getByRole("article", { name: "Request" });
const expectAccessible = async (page: Page) =>
  expect((await new AxeBuilder({ page }).exclude("[data-sonner-toaster]").analyze()).violations).toEqual([]);

test("a write to the real filesystem server waits in the open inbox, and runs once approved", async ({
  page,
  server,
}) => {
  const folder = join(server.adminHome.home, "notes");
  mkdirSync(folder);
  const [plan, other] = [join(folder, "plan.md"), join(folder, "other.md")];
  writeFileSync(plan, "limit: 5\n");
  const rules = [
    { id: "no-moves", apps: ["files"], toolNames: { deny: ["move_file"] } },
    {
      id: "writes",
      apps: ["files"],
      toolNames: { allow: ["write_file", "edit_file"] },
      mode: "approve",
      approve: { approvers: ["role:admin"], timeoutSeconds: 300 },
    },
  ];
  await server.apply(
    document("App", "files", { command: process.execPath, args: [FILESYSTEM, folder] }) +
      document("Role", "dev", { access: [{ app: "files", tools: ["*"] }] }) +
      document("PolicySet", "notes", { rules }),
  );
  await server.admin.users.create({ name: "alice", roles: ["dev"] });
  const client = await mcpClient(`${server.url}/mcp`, await server.token("alice", "gateway"));
  const call = (tool: string, args: object) =>
    client.callTool({ name: `files__${tool}`, arguments: { ...args } }).then(textOf);
  expect(await call("read_text_file", { path: plan })).toBe("limit: 5\n");
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("files__move_file");
  await expect(call("move_file", {})).rejects.toThrow('unknown tool "files__move_file"');

  await signIn(page, server, "admin", "/console/approvals");
  await expect(page.getByText("Nothing is waiting")).toBeVisible();
  const written = call("write_file", { path: other, content: "<b>hello</b>\u202e TOKEN=abc123def" });
  await expect(requestOn(page)).toContainText("Call write_file on files");
  await expect(requestOn(page)).toContainText("<b>hello</b>U+202E TOKEN=[masked]");
  await expect(button(page, "Approve")).toBeEnabled();
  await expectAccessible(page);
  expect(existsSync(other)).toBe(false);
  await button(page, "Approve").click();
  expect(await written).toContain("Successfully wrote");
  expect(readFileSync(other, "utf8")).toBe("<b>hello</b>\u202e TOKEN=abc123def");
  await expect(requestOn(page)).toContainText("It went ahead");

  const edited = call("edit_file", { path: plan, edits: [{ oldText: "limit: 5", newText: "limit: 500" }] });
  await expect(requestOn(page).getByRole("deletion")).toHaveText("limit: 5");
  await expect(requestOn(page).getByRole("insertion")).toHaveText("limit: 500");
  await expect(button(page, "Deny")).toBeEnabled();
  await page.keyboard.press("r");
  await page.keyboard.type("Too high, ask again\n");
  await page.keyboard.press("d");
  expect(await edited).toMatch(
    /^Straza: approval denied by admin \(ref \S+\)\. Reason: Too high, ask again$/,
  );
  expect(readFileSync(plan, "utf8")).toBe("limit: 5\n");

  await page.getByRole("radio", { name: "Used" }).click();
  await expect(page).toHaveURL(/stage=used/);
  await expect(page.getByRole("list", { name: "Requests" }).getByRole("link")).toHaveText([/write_file/]);
});

test("two approvers without a console role make a quorum, one of them on a phone", async ({
  page,
  browser,
  server,
}) => {
  const gates = await publishGates(server, server.adminHome.home);
  for (const name of ["bob", "carol"]) {
    await server.admin.users.create({ name, password: PASSWORD, roles: ["release-approvers"] });
  }
  const agent = await gates.newAgent();
  const older = refIn(await agent.send("ticketed", { id: "older" }));
  const padded = `echo fine${"\n".repeat(60)}the last line`;
  const answer = agent.send("paired", { id: "quorum", script: padded });

  await signIn(page, server, "bob", "/self-service/");
  await expect(page.getByRole("list", { name: "Requests" }).getByRole("link")).toHaveCount(2);
  await page.getByRole("link", { name: /Call ticketed/ }).click();
  await expect(requestOn(page)).toContainText(older);
  await page.keyboard.press("k");
  await expect(requestOn(page)).toContainText("0 of 2 approved");
  // What is cut off or below the fold must have been on the screen first.
  await expect(button(page, "Approve")).toBeHidden();
  await button(page, "Show 47 more lines").click();
  await expect(button(page, "Read the rest")).toBeVisible();
  await requestOn(page).getByRole("heading", { name: "Details" }).scrollIntoViewIfNeeded();
  await button(page, "Approve").click();
  await expect(requestOn(page)).toContainText(older);
  expect(gates.runs("quorum")).toBe(0);

  const { page: phone } = await openPhone(browser);
  await signIn(phone, server, "carol", "/self-service/");
  await phone.getByRole("link", { name: /Call paired/ }).click();
  await expect(requestOn(phone)).toContainText("1 of 2 approved");
  await expect(async () => {
    if (await button(phone, "Read the rest").isVisible())
      await button(phone, "Read the rest").tap({ timeout: 1000 });
    await expect(button(phone, "Approve")).toBeEnabled({ timeout: 1000 });
  }).toPass();
  expect(await phone.evaluate("document.documentElement.scrollWidth")).toBe(390);
  await expectAccessible(phone);
  await button(phone, "Approve").tap();
  expect(await answer).toBe("paired");
  await expect(requestOn(phone)).toContainText("Approved by bob, carol");
});

test("neither the cookie alone nor a request from another site decides", async ({ page, server }) => {
  const gates = await publishGates(server, server.adminHome.home);
  await server.admin.users.change({ name: "admin", grant: ["release-approvers"] });
  const ref = refIn(await (await gates.newAgent()).send("ticketed"));
  const asked = page.waitForRequest(/rpc\/approvals\/get/);
  await signIn(page, server, "admin", `/console/approvals/${ref}`);
  const { cookie, [SIGN_IN_HEADER]: secret } = await (await asked).allHeaders();
  const approve = async (headers: Record<string, string>) => {
    const response = await fetch(`${server.url}/api/v1/approvals/${ref}/decision`, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: '{"verdict":"approve"}',
    });
    return response.status;
  };
  expect(await approve({ cookie })).toBe(401);
  expect(await approve({ [SIGN_IN_HEADER]: secret })).toBe(401);
  expect(await approve({ cookie, [SIGN_IN_HEADER]: secret, origin: "http://localhost:3000" })).toBe(403);
  expect((await server.admin.approvals.get({ ref })).stage).toBe("pending");
  expect(await approve({ cookie, [SIGN_IN_HEADER]: secret, origin: server.publicUrl })).toBe(200);
});
