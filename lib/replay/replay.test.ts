import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { denyRule, holdRule, policyYaml, yamlOf } from "@/lib/drafts/testing/documents";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { recordCall } from "./testing/record";

const DAY = 86_400_000;
const role = (...tools: string[]) => yamlOf("Role", "dev", { access: [{ app: "billing", tools }] });

describe.each(TEST_DIALECTS)("replay on %s", (dialect) => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startTestServer({ dialect });
    const { core } = server;
    await server.admin.documents.apply({
      text:
        policyYaml("p", denyRule("no-curl", "curl *")) +
        role("refund") +
        yamlOf("App", "billing", { command: "true" }),
    });
    // More than a page within one millisecond, as an uploaded spool can hold.
    const at = Date.now() - DAY;
    await Promise.all(
      Array.from({ length: 2500 }, (_, n) =>
        recordCall(core, n % 5 ? "kim" : "lee", { command: "npm publish" }, { at }),
      ),
    );
    await recordCall(core, "kim", { command: "npm publish" }, { at: Date.now() - 20 * DAY });
    await recordCall(core, "kim", { command: "cd site && git push -f" });
    await recordCall(core, "lee", { command: "curl example.com" });
    for (const toolName of ["refund", "list"]) {
      await recordCall(
        core,
        "kim",
        { tool: "mcp.call", app: "billing", toolName, granted: toolName === "refund", args: { amount: 900 } },
        { source: "gateway" },
      );
    }
    await recordCall(
      core,
      "kim",
      {},
      { details: { subject: { user: "kim", roles: [] }, event: { kind: "tool.pre", argv: 5 } } },
    );
    await core.db.auditRecord.update({
      where: { id: await recordCall(core, "kim", { command: "ls" }) },
      data: { details: null, salt: null },
    });
  });
  afterAll(() => server.close());

  it("counts the calls that would end differently, for whom and by which rule", async () => {
    const text = policyYaml(
      "p",
      denyRule("no-force", "git push --force*"),
      holdRule("releases", "npm publish*"),
    );
    expect(await server.admin.policy.replay({ text })).toMatchObject({
      records: 2506,
      distinct: 6,
      unchanged: 2,
      unjudged: 0,
      unreadable: 2,
      newly: {
        deny: {
          records: 1,
          examples: [{ call: "cd site && git push -f", user: "kim", was: "allow", rule: "p/no-force" }],
        },
        hold: {
          records: 2500,
          users: [
            { name: "kim", count: 2000 },
            { name: "lee", count: 500 },
          ],
        },
        allow: { records: 1, examples: [{ call: "curl example.com", was: "deny", rule: "p/no-curl" }] },
      },
    });
    expect((await server.admin.policy.replay({ text, days: 30 })).newly.hold.records).toBe(2501);
  });

  it("counts, and does not guess at, the calls whose arguments a new rule reads", async () => {
    const big = {
      id: "big",
      tools: ["mcp.call"],
      apps: ["billing"],
      when: [{ arg: "amount", gt: 500 }],
      effect: "deny",
    };
    expect(await server.admin.policy.replay({ text: policyYaml("q", big) })).toMatchObject({
      unjudged: 1,
      unchanged: 2503,
    });
  });

  it("follows a role's access rows at the gateway", async () => {
    const { newly } = await server.admin.policy.replay({ text: role("list") });
    expect([newly.deny.examples, newly.allow.examples]).toMatchObject([
      [{ call: "billing__refund" }],
      [{ call: "billing__list" }],
    ]);
  });
});
