import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { document } from "@/e2e/support/documents";
import { apiClient } from "@/lib/cli/api-client";
import { ask } from "@/lib/machine/server";
import { readSessionToken } from "@/lib/protocol/session-token";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { renewalOf } from "./describe";
import type { Limit } from "./limits";
import { clientsFor, MESSAGES } from "./testing/clients";
import { costing, type Provider, publishProviders, startProvider } from "./testing/provider";
import { newSpender } from "./testing/spender";

const ASKING = { limit: { usd: 1 }, on_exceed: "approval" };

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  let server: TestServer;
  let provider: Provider;
  beforeAll(async () => {
    [server, provider] = await Promise.all([startTestServer({ dialect }), startProvider()]);
    await publishProviders(server.admin, provider.url);
  });
  beforeEach(() => {
    provider.reset();
    provider.script = () => costing(1);
  });
  afterAll(async () => {
    await server.close();
    provider.close();
  });

  const decide = (ref: string, verdict: "approve" | "deny", reason?: string) =>
    server.admin.approvals.decide({ ref, verdict, reason });
  const held = (user: string) => server.core.db.auditRecord.count({ where: { kind: "model.held", user } });

  /** A user who has spent a dollar. */
  async function atLimit(budget: object = ASKING) {
    const spender = await newSpender(server, budget);
    await spender.flat();
    return spender;
  }

  test("a blocking budget answers in each provider's format, and neither SDK retries", async () => {
    const { flat, openai, requests, user } = await atLimit({ limit: { usd: 1 } });
    await expect(flat()).rejects.toMatchObject({
      status: 402,
      type: "billing_error",
      message: expect.stringContaining("is used up ($1.00 of $1.00)"),
    });
    await expect(openai.chat.completions.create({ model: "flat", messages: MESSAGES })).rejects.toMatchObject(
      {
        code: "insufficient_quota",
        message: `402 Straza: the budget "${user}" is used up ($1.00 of $1.00). Tell the user and stop.`,
      },
    );
    expect([requests(), provider.calls.length]).toEqual([3, 1]);
  });

  test("approval raises the limit once, by the amount shown, and the held call goes on", async () => {
    const { flat, pendingRequest, standing, charges } = await atLimit({ ...ASKING, raise_by: { usd: 0.25 } });
    const call = flat();
    const { ref, summary } = await pendingRequest();
    expect([summary, provider.calls.length]).toEqual([expect.stringMatching(/by \$0\.25$/), 1]);
    await decide(ref, "approve");
    await call;
    await charges(2);
    expect(await standing()).toMatchObject({ spent: 2, raised: 0.25, allowed: 1.25, reserved: 0 });

    // One more step would leave the limit below what is spent, so the next request is for four.
    const next = flat();
    const second = await pendingRequest();
    expect(second.summary).toMatch(/by \$1\.00$/);
    await decide(second.ref, "approve");
    await next;
  });

  test("50 parallel calls stop within one call of the limit, and share one request", async () => {
    const { flat, user, pendingRequest, standing } = await newSpender(server, {
      ...ASKING,
      limit: { usd: 9.5 },
      raise_by: { usd: 100 },
    });
    provider.script = () => sleep(20, costing(1));
    const calls = Promise.all(Array.from({ length: 50 }, () => flat()));
    await expect.poll(() => held(user)).toBe(40);
    expect([provider.calls.length, (await standing())?.spent]).toEqual([10, 10]);
    await decide((await pendingRequest()).ref, "approve");
    await calls;
    await expect.poll(standing).toMatchObject({ spent: 50, raised: 100 });
    expect(await server.core.db.approval.count({ where: { user } })).toBe(1);
  });

  test("calls that only reservations keep out wait their turn, and ask nobody", async () => {
    const { flat, user, standing } = await newSpender(server, { ...ASKING, limit: { usd: 2 } });
    provider.script = () => sleep(10, costing(0.1));
    await Promise.all(Array.from({ length: 12 }, () => flat()));
    await expect.poll(standing).toMatchObject({ spent: 1.2, reserved: 0 });
    expect(await held(user)).toBe(0);
  });

  test("a call that cost more than it reserved counts in full against the very next one", async () => {
    const { post } = await newSpender(server, { limit: { usd: 1 } });
    const cheap = async () => (await post("claude/v1/messages", { model: "flat", max_tokens: 1 })).status;
    expect([await cheap(), await cheap()]).toEqual([200, 402]);
  });

  test("a denial names who and why, is not retried, and stands for the next call", async () => {
    const { flat, pendingRequest, requests, user } = await atLimit();
    const call = flat().catch((error) => error);
    const { ref } = await pendingRequest();
    await decide(ref, "deny", "Enough for today");
    const denial = {
      status: 402,
      message: expect.stringContaining(`denied by admin (ref ${ref}). Reason: Enough for today`),
    };
    expect(await call).toMatchObject(denial);
    await expect(flat()).rejects.toMatchObject(denial);
    expect([requests(), await server.core.db.approval.count({ where: { user } })]).toEqual([3, 1]);

    await server.core.db.budgetRaise.update({ where: { ref }, data: { settledAt: new Date(0) } });
    const again = flat();
    await decide((await pendingRequest()).ref, "approve");
    await again;
  });

  test("a request that expires ends the hold", async () => {
    const { flat, pendingRequest } = await atLimit();
    const call = flat().catch((error) => error);
    const past = new Date(0);
    await server.core.db.approval.update({
      where: { id: (await pendingRequest()).ref },
      data: { dueAt: past, expiresAt: past },
    });
    expect(await call).toMatchObject({
      status: 402,
      message: expect.stringContaining("ended with no decision"),
    });
  });

  test("a hold ends before the SDK would time out, and a later approval still raises the limit", async () => {
    const { post, flat, pendingRequest, standing } = await atLimit();
    const answer = await post("claude/v1/messages", { model: "flat" }, { "x-stainless-timeout": "0.1" });
    const { ref } = await pendingRequest();
    expect([answer.status, answer.headers.get("x-should-retry")]).toEqual([402, "false"]);
    expect((await answer.json()).error.message).toContain(`awaits approval (ref ${ref})`);
    await decide(ref, "approve");
    await expect.poll(standing).toMatchObject({ allowed: 2 });
    await flat();
  });

  test("a held call is not forwarded once its caller has lost the role", async () => {
    const { flat, user, pendingRequest } = await atLimit();
    const call = flat().catch((error) => error);
    const { ref } = await pendingRequest();
    await server.admin.users.change({ name: user, revoke: ["models"] });
    await decide(ref, "approve");
    expect([(await call).status, provider.calls.length]).toEqual([403, 1]);
  });

  test("publishing a higher limit lets a held call go, and withdraws its request", async () => {
    const { flat, user, pendingRequest, pendingRequests } = await atLimit();
    const call = flat();
    await pendingRequest();
    await server.admin.documents.apply({
      text: document("Budget", user, { scope: "agent", users: [user], limit: { usd: 5 } }),
    });
    await call;
    await expect.poll(pendingRequests).toEqual([]);
  });

  test("nobody is asked while another budget would block the call", async () => {
    const { flat, user, pendingRequests } = await atLimit();
    await server.admin.documents.apply({
      text: document("Budget", `${user}-run`, { scope: "run", users: [user], limit: { tokens: 1000 } }),
    });
    await expect(flat()).rejects.toThrow("(1,000 tokens of 1,000 tokens)");
    expect(await pendingRequests()).toEqual([]);
  });

  test("a daily budget starts afresh the next day", async () => {
    const { flat, user, charges } = await atLimit({ limit: { usd: 1 }, period: "day" });
    await charges(1);
    const today = { subject: user, span: new Date().toISOString().slice(0, 10) };
    await server.core.db.modelSpend.updateMany({ where: today, data: { span: "2020-01-01" } });
    await flat();
  });

  test("a workspace budget counts everyone, and what was spent before it", async () => {
    const [first, second] = [await newSpender(server), await newSpender(server)];
    await first.flat();
    await first.charges(1);
    const { usd } = (await server.admin.budgets.spend({})).total;
    await server.admin.documents.apply({
      text: document("Budget", "all", { scope: "workspace", limit: { usd } }),
    });
    await expect(second.flat()).rejects.toMatchObject({ status: 402 });
    await server.admin.documents.apply({ text: "", removals: ["Budget/all"] });
  });

  test("a run's key cannot lift the run's limit, and ends with the run and its request", async () => {
    const { token, pendingRequest, pendingRequests } = await newSpender(server);
    const session = apiClient(server.url, token).budgets;
    const { key } = await session.startRun({ program: "agent", usd: 1, onExceed: "approval" });
    const run = clientsFor(server.url, key);
    await run.flat();
    await expect(apiClient(server.url, key).budgets.startRun({ program: "agent" })).rejects.toThrow(
      "does not know",
    );
    await expect(session.startRun({ program: "agent", usd: 100 })).rejects.toThrow("its limit stands");

    const bySession = clientsFor(server.url, token)
      .flat()
      .catch((error) => error);
    await pendingRequest();
    expect(await session.endRun()).toMatchObject({ usd: 1, calls: 1, allowed: 1 });
    expect([(await bySession).status, await pendingRequests()]).toEqual([402, []]);
    await expect(run.flat()).rejects.toThrow("this run has ended");
  });

  test("a run's key stops when its session ends", async () => {
    const { user } = await newSpender(server);
    const { secret: token } = await server.admin.tokens.create({ user, kind: "enroll" });
    const { credential } = await ask({ server: server.url }, "enroll", {
      token,
      name: "a",
      platform: "linux",
    });
    const machine = { server: server.url, credential };
    const grant = await ask(machine, "check-in", { attestation: "none" });
    const { key } = await apiClient(server.url, grant.token).budgets.startRun({ program: "agent" });
    const run = clientsFor(server.url, key);
    await run.flat();
    await ask(machine, "end", { session: readSessionToken(grant.token, grant.key)!.session });
    await expect(run.flat()).rejects.toThrow("The session has ended");
  });
});

test("a limit renews at the start of the next UTC day or month", () => {
  expect(renewalOf({ period: "day", span: "2028-02-28" } as Limit)).toBe("2028-02-29T00:00:00Z");
  expect(renewalOf({ period: "month", span: "2027-12" } as Limit)).toBe("2028-01-01T00:00:00Z");
});
