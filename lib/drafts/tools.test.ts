import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { mcpClient, textOf } from "@/e2e/support/mcp";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { denyRule, policyYaml, yamlOf } from "./testing/documents";

let server: TestServer;
const clients: Awaited<ReturnType<typeof mcpClient>>[] = [];
beforeAll(async () => {
  server = await startTestServer({ settings: { admin: { secondPerson: true } } });
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await server.close();
});

async function agent(name: string, roles = ["straza-draft-config"]) {
  await server.admin.users.create({ name, type: "agent", sponsor: "admin", roles });
  return sessionOf(name);
}

async function sessionOf(name: string) {
  const client = await mcpClient(
    `${server.url}/mcp`,
    (await server.admin.tokens.create({ user: name, kind: "gateway" })).secret,
  );
  clients.push(client);
  const ask = async (tool: string, input: Record<string, unknown>) =>
    textOf(await client.callTool({ name: `straza__draft_${tool}`, arguments: input }));
  return {
    client,
    ask,
    submit: async (input: Record<string, unknown>) => JSON.parse(await ask("submit", input)),
  };
}

it("does not exist for a session without the role, even where a rule allows it", async () => {
  const everything = await server.admin.drafts.create({
    text: policyYaml("open", { id: "all", apps: ["straza"], effect: "allow" }),
  });
  const bo = await server.addUser({ name: "bo", consoleRole: "admin" });
  await bo.drafts.publish({
    ...everything,
    accept: (await bo.drafts.get(everything)).review.risks.map(({ id }) => id),
  });

  const { client, ask } = await agent("plain", []);
  expect((await client.listTools()).tools.filter(({ name }) => name.includes("draft"))).toEqual([]);
  await expect(ask("submit", { documents: "" })).rejects.toThrow('unknown tool "straza__draft_submit"');
});

it("starts nothing that a draft names until a person other than the sponsor publishes it", async () => {
  const marker = join(server.core.settings.dataDir, "started");
  const text = yamlOf("App", "marker", { command: "touch", args: [marker] });
  const { draft: id, state, risks } = await (await agent("builder")).submit({ documents: text });
  expect({ state, risks }).toEqual({ state: "open", risks: [expect.stringContaining("on the server")] });

  const accept = (await server.admin.drafts.get({ id })).review.risks.map((risk) => risk.id);
  await server.admin.policy.replay({ text });
  await expect(server.admin.drafts.publish({ id, revision: 1, accept })).rejects.toThrow(
    "Your agent builder wrote this draft",
  );
  expect(existsSync(marker)).toBe(false);

  const cy = await server.addUser({ name: "cy", consoleRole: "admin" });
  expect((await cy.drafts.publish({ id, revision: 1, accept })).warnings).toEqual([
    expect.stringContaining("marker"),
  ]);
  expect(existsSync(marker)).toBe(true);
});

it("revises an agent's own draft, and hides it from another agent", async () => {
  const [one, other] = [await agent("one"), await agent("other")];
  const { draft } = await one.submit({ documents: policyYaml("mine", denyRule("r", "a")) });
  const documents = [{ apiVersion: "straza.dev/v1beta1", kind: "Role", metadata: { name: "as-json" } }];
  expect(await one.submit({ draft, documents })).toMatchObject({
    draft,
    revision: 2,
    changes: [{ name: "as-json" }],
  });
  expect((await server.admin.drafts.get({ id: draft })).content.text).toContain("kind: Role\n");

  expect(await other.ask("status", { draft })).toBe(`Straza: no such draft ${draft}`);
  expect(await other.ask("submit", { draft, documents })).toBe(`Straza: no such draft ${draft}`);
});

it("keeps a session from the drafts that its own person wrote", async () => {
  const dee = await server.addUser({ name: "dee", consoleRole: "editor", roles: ["straza-draft-config"] });
  const { id } = await dee.drafts.create({ text: yamlOf("Role", "by-hand", {}) });
  const { ask } = await sessionOf("dee");
  expect(await ask("submit", { draft: id, documents: yamlOf("Role", "swapped", {}) })).toContain(
    "no such draft",
  );
});

it("tells an agent what is wrong with its input", async () => {
  const { ask } = await agent("careless");
  expect(await ask("submit", { documents: yamlOf("Role", "r", { acess: [] }) })).toMatch(
    /not saved\. documents:7:3: error: .*acess/,
  );
  expect(await ask("submit", { documents: "# nothing" })).toContain("holds no document");
  expect(await ask("submit", { document: "" })).toContain("the arguments are not valid");
  expect(await ask("submit", { documents: "#".repeat(2 ** 20 + 1) })).toContain("limit of 1 MiB");
});
