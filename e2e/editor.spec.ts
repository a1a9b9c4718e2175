import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { denyRule, policyYaml, yamlOf } from "@/lib/drafts/testing/documents";
import { expect, signIn, test } from "./support/browser";
import { countingApp, mcpClient, textOf } from "./support/mcp";
import type { Server } from "./support/server";

const LIVE = `# Rules for developers.
apiVersion: straza.dev/v1beta1
kind: PolicySet
metadata: { name: dev-rules }
spec:
  tests:
    - name: counting stays open
      event: { tool: mcp.call, app: counting, toolName: count, granted: true }
      want: { effect: allow }
  rules:
    - { id: no-dd, tools: [shell.exec], command: { denyPatterns: [dd] } } # never
`;

/** Kim's running session at the gateway. */
async function session(server: Server, policy: string) {
  const access = [{ app: "counting", tools: ["*"] }];
  await server.apply(
    policy + yamlOf("App", "counting", countingApp(server.dataDir).spec) + yamlOf("Role", "dev", { access }),
  );
  await server.ctl(["users", "create", "kim", "--role", "dev"]);
  const client = await mcpClient(`${server.url}/mcp`, await server.token("kim", "gateway"));
  const echo = () =>
    client.callTool({ name: "counting__echo", arguments: { message: "hello" } }).then(textOf, String);
  return { client, echo };
}

const editorOf = (page: Page) => page.getByRole("textbox", { name: "Documents, as YAML" });

async function acceptAndPublish(page: Page) {
  const publish = page.getByRole("button", { name: "Publish", exact: true });
  await publish.waitFor();
  for (const risk of await page.getByRole("checkbox").all()) await risk.check();
  await publish.click();
  await expect(page.getByRole("button", { name: "Revert" })).toBeVisible();
}

async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveClass(new RegExp(colorScheme));
    const { violations } = await new AxeBuilder({ page }).analyze();
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
  }
}

test("an admin edits a policy, fixes an error, replays, publishes and reverts, and a running session follows", async ({
  page,
  server,
}) => {
  const { client, echo } = await session(server, LIVE);
  expect([await echo(), await echo()]).toEqual(["hello", "hello"]);

  await signIn(page, server, "admin", "/console/policies");
  await page.getByRole("link", { name: "dev-rules" }).click();
  await page.getByRole("link", { name: "Edit" }).click();
  await editorOf(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(
    "    - id: no-echo\n      apps: [counting]\n      toolNames: { deny: [echo] }\n      efect: deny",
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveText("efect");
  await expect(page.getByRole("status", { name: "Problems" })).toContainText(/Line 15.*efect/);
  await expect(page.getByRole("button", { name: "Review and publish" })).toBeDisabled();

  await page.reload();
  await expect(page.getByText("Your unsaved work was restored")).toBeVisible();
  await editorOf(page).press("ControlOrMeta+End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.type("eff");
  await page.getByRole("option", { name: "effect" }).click();
  await page.getByRole("option", { name: "deny" }).click();
  await expect(page.getByRole("status", { name: "Problems" })).toContainText("No problems");
  await expect(page.getByRole("list", { name: "Rules of dev-rules" })).toContainText(
    "Denies MCP calls to the tool echo on counting.",
  );
  await expectAccessible(page);

  await page.getByRole("button", { name: "Review and publish" }).click();
  await expect(page.getByRole("list", { name: "Newly denied calls" })).toContainText(
    /counting__echo.*kim.*was allowed.*2×/,
  );
  await expect(page.getByText("1 passed, 0 failed")).toBeVisible();
  expect(await echo()).toBe("hello");
  await acceptAndPublish(page);
  expect(await echo()).toContain('unknown tool "counting__echo"');

  await page.getByRole("button", { name: "Revert" }).click();
  await expect(page.getByRole("checkbox", { name: /Removes the rule no-echo/ })).toBeVisible();
  await acceptAndPublish(page);
  expect(await echo()).toBe("hello");
  expect((await server.admin.documents.get({ kind: "PolicySet", name: "dev-rules" })).source).toBe(LIVE);
  await client.close();
});

test("a person reviews an agent's draft, and publishes it once each risk is accepted", async ({
  page,
  server,
}) => {
  await server.apply(policyYaml("guards", denyRule("no-deploy", "deploy *"), denyRule("no-dd", "dd")));
  await server.ctl([
    "users",
    "create",
    "bot",
    "--type",
    "agent",
    "--sponsor",
    "admin",
    "--role",
    "straza-draft-config",
  ]);
  const agent = await mcpClient(`${server.url}/mcp`, await server.token("bot", "gateway"));
  const call = async (name: string, input: Record<string, unknown>) =>
    JSON.parse(textOf(await agent.callTool({ name, arguments: input })));
  const note = "<img src=x onerror=alert(1)> Let me deploy";
  const { draft } = await call("straza__draft_submit", {
    documents: `${policyYaml("guards", denyRule("no-dd", "dd"))}# \u202Etrust me\n`,
    note,
  });

  await signIn(page, server, "admin", "/console/drafts");
  await page.getByRole("link", { name: note }).click();
  await expect(page.getByText("From an agent's session, sponsored by admin")).toBeVisible();
  await expect(page.getByRole("insertion")).toHaveText("# U+202Etrust me");
  await expect(
    page.getByText("No call was recorded").or(page.getByText("would end as before")),
  ).toBeVisible();
  await expectAccessible(page);

  await call("straza__draft_submit", {
    draft,
    documents: policyYaml("guards", denyRule("no-dd", "dd", "mkfs")),
  });
  await expect(page.getByText("bot has just saved revision 2")).toBeVisible();
  await page.getByRole("button", { name: "I have read it" }).click();
  await page.getByRole("button", { name: "Publish", exact: true }).click();
  await expect(page.getByRole("checkbox", { name: /Removes the rule no-deploy/ })).toBeFocused();
  expect(await call("straza__draft_status", { draft })).toMatchObject({ state: "open" });
  await acceptAndPublish(page);
  expect(await call("straza__draft_status", { draft })).toMatchObject({
    state: "published",
    decided_by: "admin",
  });
  await agent.close();
});

test("a hold added through the form is merged with a later change, and ended by a rule made from its approval", async ({
  page,
  server,
}) => {
  const { client, echo } = await session(server, LIVE);
  await signIn(page, server, "admin", "/console/drafts/new?kind=PolicySet&name=dev-rules");
  await page.getByRole("button", { name: "Add a rule" }).click();
  await page.getByRole("radio", { name: "Hold for approval" }).click();
  await page.getByLabel("Applies to").selectOption("MCP tools");
  await page.getByLabel("MCP server").fill("counting");
  await page.getByLabel("Tools", { exact: true }).fill("echo");
  await page.getByLabel("Who decides").selectOption("Admins");
  await page.getByRole("button", { name: "Add rule" }).click();
  await expect(page.getByRole("list", { name: "Rules of dev-rules" })).toContainText(
    "It goes to admins, to decide within 5 minutes.",
  );

  await server.apply(LIVE.replace("for developers", "for everyone"));
  await page.getByRole("button", { name: "Review and publish" }).click();
  await page.getByRole("button", { name: "Merge both" }).click();
  await acceptAndPublish(page);
  const { source } = await server.admin.documents.get({ kind: "PolicySet", name: "dev-rules" });
  expect(source).toMatch(/^# Rules for everyone.*# never\n.*waitSeconds: 300/s);

  const held = echo();
  const pending = async () => JSON.parse(await server.ctl(["approvals", "list", "--json"]));
  await expect.poll(pending).toHaveLength(1);
  const [{ ref }] = await pending();
  await server.ctl(["approvals", "approve", ref]);
  expect(await held).toBe("hello");

  await page.goto(`${server.publicUrl}/console/approvals/${ref}`);
  await page.getByRole("link", { name: "Make a rule from this" }).click();
  await expect(editorOf(page)).toContainText("waives: [dev-rules/hold-echo]");
  await page.getByRole("button", { name: "Review and publish" }).click();
  await acceptAndPublish(page);
  expect(await echo()).toBe("hello");
  await client.close();
});
