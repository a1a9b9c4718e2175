import { afterAll, beforeAll, expect, it } from "vitest";
import type { PolicyEvent } from "@/lib/policy/types";
import { recordCall } from "@/lib/replay/testing/record";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { denyRule, holdRule, policyYaml } from "./testing/documents";

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
  const writes = { id: "writes", tools: ["file.write"], paths: { allow: ["/srv/**"] }, mode: "approve" };
  await server.admin.documents.apply({
    text: policyYaml("p", holdRule("deploys", "deploy *"), writes, denyRule("no-dd", "dd")),
  });
});
afterAll(() => server.close());

async function publishRuleFor(user: string, call: Partial<PolicyEvent>, effect?: "deny") {
  const suggestion = await server.admin.policy.suggest({
    record: await recordCall(server.core, user, call),
    effect,
  });
  await server.admin.documents.apply({ ...suggestion.content, note: suggestion.note });
  return suggestion;
}

const effectOf = async (user: string, command: string) =>
  (await server.admin.policy.simulate({ subject: { user }, event: { tool: "shell.exec", command } })).live
    .effect;

it("ends the hold on one command for one user, and on nothing else", async () => {
  const { caveats } = await publishRuleFor("kim", { command: "make && deploy 'site one' > /srv/log" });
  expect(caveats).toEqual([]);
  expect(await effectOf("kim", "make && deploy 'site one' > /srv/log")).toBe("allow");
  for (const other of [
    "deploy prod",
    "deploy 'site one' --all",
    "deploy 'site one'; deploy prod",
    "make > /srv/other",
  ]) {
    expect(await effectOf("kim", other), other).toBe("hold");
  }
  expect(await effectOf("lee", "deploy 'site one'")).toBe("hold");
});

it("never turns an agent's star into a wildcard, and keeps the user's earlier rules", async () => {
  await publishRuleFor("a.b@example.com", { command: "deploy first" });
  await publishRuleFor("a.b@example.com", { command: "deploy *" });
  const effects = await Promise.all(
    ["deploy *", "deploy first", "deploy prod"].map((command) => effectOf("a.b@example.com", command)),
  );
  expect(effects).toEqual(["allow", "allow", "hold"]);
});

it("holds an allowed call for five minutes by default, or denies it when asked", async () => {
  expect((await publishRuleFor("lee", { command: "npm publish" })).content.text).toContain(
    "waitSeconds: 300",
  );
  await publishRuleFor("lee", { command: "git gc" }, "deny");
  expect([
    await effectOf("lee", "npm publish"),
    await effectOf("lee", "git gc"),
    await effectOf("lee", "git log"),
  ]).toEqual(["hold", "deny", "allow"]);
});

it("says so when a deny would still win", async () => {
  const { caveats } = await server.admin.policy.suggest({
    record: await recordCall(server.core, "kim", { command: "dd if=a" }),
  });
  expect(caveats).toEqual([expect.stringContaining("would be denied, because of the rule p/no-dd")]);
});
