import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { document } from "@/e2e/support/documents";
import type { ApiClient } from "@/lib/api/router";
import { apiClient } from "@/lib/cli/api-client";
import { startTestServer, type TestServer } from "@/lib/server/testing/server";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { FlowRunner } from "./runner";
import { journalApp, write } from "./testing/journal";

const APPROVAL = { approval: {} };
const GUARD = {
  id: "guard",
  events: ["tool.pre"],
  tools: ["mcp.call"],
  apps: ["journal"],
  toolNames: { allow: ["guarded"] },
  effect: "allow",
  mode: "approve",
  approve: { approvers: ["role:admin"] },
};

describe.each(TEST_DIALECTS)("on %s", (dialect) => {
  const journal = journalApp();
  let server: TestServer;
  let alice: ApiClient;
  let flows = 0;
  beforeAll(async () => {
    server = await startTestServer({ dialect });
    await server.admin.documents.apply({
      text: journal.documents + document("PolicySet", "guard", { rules: [GUARD] }),
    });
    alice = await server.addUser({ name: "alice", roles: ["writers"] });
    // As other replicas would, these race for every step.
    if (dialect === "postgresql") for (const _ of [1, 2]) new FlowRunner(server.core, server.gateway);
  });
  beforeEach(() => journal.clear());
  afterAll(async () => {
    await server.close();
    journal.remove();
  });

  async function start(steps: object[], inputs: Record<string, string> = {}, as = alice) {
    const name = `flow-${++flows}`;
    const declared = Object.fromEntries(Object.keys(inputs).map((key) => [key, {}]));
    await server.admin.documents.apply({ text: document("Flow", name, { inputs: declared, steps }) });
    const { id } = await as.flows.start({ name, inputs });
    async function reaches(state: string) {
      await expect.poll(async () => (await server.admin.flows.get({ id })).state).toBe(state);
      return server.admin.flows.get({ id });
    }
    async function request() {
      const { steps, position } = await reaches("waiting");
      return steps[position]!.ref!;
    }
    const decide = async (verdict: "approve" | "deny", reason?: string) =>
      server.admin.approvals.decide({ ref: await request(), verdict, reason });
    return { id, name, reaches, request, decide };
  }

  test("a flow calls, waits, and on approval makes the call that the approver saw, once", async () => {
    const steps = [
      { id: "a", ...write("${inputs.word}") },
      { approval: { title: "Ship ${inputs.word}?" } },
      write("after ${steps.a.json.wrote}"),
    ];
    const flow = await start(steps, { word: "v1" });
    const ref = await flow.request();
    expect(await server.admin.approvals.get({ ref })).toMatchObject({
      kind: "flow_step",
      title: "Ship v1?",
      user: "alice",
    });
    expect(JSON.stringify(await server.admin.approvals.call({ ref }))).toContain("after v1");
    expect(journal.entries()).toEqual(["v1"]);

    await server.admin.documents.apply({
      text: document("Flow", flow.name, { steps: [write("a"), APPROVAL, write("swapped")] }),
    });
    await flow.decide("approve");
    expect((await flow.reaches("succeeded")).steps[1]).toMatchObject({ message: "Approved by admin", ref });
    expect(journal.entries()).toEqual(["v1", "after v1"]);
    expect((await server.admin.approvals.get({ ref })).stage).toBe("used");
  });

  test("a denial ends it, with who and why", async () => {
    const flow = await start([APPROVAL, write("never")]);
    await flow.decide("deny", "Not today");
    expect((await flow.reaches("denied")).steps).toMatchObject([
      { message: "Denied by admin. Reason: Not today" },
      { state: "not_reached" },
    ]);
    expect(journal.entries()).toEqual([]);
  });

  test("it expires when nobody decides within wait_seconds", async () => {
    await (await start([{ approval: { wait_seconds: 1 } }, write("never")])).reaches("expired");
    expect(journal.entries()).toEqual([]);
  });

  test("cancelling withdraws the request, and only the starter or an admin may", async () => {
    const flow = await start([APPROVAL, write("never")], { note: "private" });
    const ref = await flow.request();
    const viewer = await server.addUser({ name: "vera", consoleRole: "viewer" });
    await expect(viewer.flows.cancel(flow)).rejects.toThrow("Only alice");
    expect(JSON.stringify(await viewer.flows.get(flow))).not.toMatch(/private|never/);
    await expect((await server.addUser({ name: "bob" })).flows.get(flow)).rejects.toThrow("no execution");

    await alice.flows.cancel(flow);
    await expect(server.admin.approvals.decide({ ref, verdict: "approve" })).rejects.toThrow();
    await flow.reaches("cancelled");
    await expect(alice.flows.cancel(flow)).rejects.toThrow("already ended");
  });

  test("cancelling during a call keeps its result, and runs nothing after it", async () => {
    const latch = journal.latch("cancel");
    const flow = await start([write("slow", { until: latch.path }), write("never")]);
    await expect.poll(journal.entries).toEqual(["slow"]);
    await alice.flows.cancel(flow);
    expect((await flow.reaches("cancelled")).steps[0]?.state).toBe("unknown");
    latch.open();
    await expect.poll(async () => (await alice.flows.get(flow)).steps[0]?.state).toBe("succeeded");
    expect(journal.entries()).toEqual(["slow"]);
  });

  test("a tool's error, or a reference without a value, fails the flow at that step", async () => {
    await (await start([write("bad", { fail: true }), write("never")])).reaches("failed");
    const { steps } = await (
      await start([{ id: "a", ...write("good") }, write("${steps.a.json.nope}")])
    ).reaches("failed");
    expect(steps[1]?.message).toContain("${steps.a.json.nope} has no value");
    expect(journal.entries()).toEqual(["bad", "good"]);
  });

  test("calls are governed as the starter is when each is made", async () => {
    const outsider = await server.addUser({ name: "outsider" });
    await (await start([write("never")], {}, outsider)).reaches("denied");

    const leaver = await server.addUser({ name: "leaver", roles: ["writers"] });
    const flow = await start([APPROVAL, write("never")], {}, leaver);
    await flow.request();
    await server.admin.users.change({ name: "leaver", revoke: ["writers"] });
    await flow.decide("approve");
    await flow.reaches("denied");
    expect(journal.entries()).toEqual([]);
  });

  test("a password reset fails the flows that the person started, and nobody else's", async () => {
    const robbed = await server.addUser({
      name: "robbed",
      roles: ["writers"],
      password: "a stolen password",
    });
    const held = { call: "journal__guarded", arguments: { entry: "never" } };
    const stolen = [await start([APPROVAL, write("never")], {}, robbed), await start([held], {}, robbed)];
    const other = await start([APPROVAL, write("alice's")]);
    for (const flow of stolen) await flow.request();
    await server.admin.users.change({ name: "robbed", password: "a password of their own" });
    for (const flow of [...stolen, other]) await flow.decide("approve");
    for (const flow of stolen) await flow.reaches("failed");
    await other.reaches("succeeded");
    expect(journal.entries()).toEqual(["alice's"]);
  });

  test("a call that policy holds waits as a row too, and runs once when approved", async () => {
    const flow = await start([{ ...write("held"), call: "journal__guarded" }]);
    expect((await server.admin.approvals.get({ ref: await flow.request() })).kind).toBe("tool_call");
    await flow.decide("approve");
    await flow.reaches("succeeded");
    expect(journal.entries()).toEqual(["held"]);
  });

  test("inputs and results are masked on the page, and are in neither the audit nor a readable column", async () => {
    const key = `ghp_${"a1B2".repeat(9)}`;
    const flow = await start(
      [{ id: "a", ...write("${inputs.key} confidential") }, APPROVAL, write("${steps.a.text}")],
      { key },
    );
    await flow.request();
    expect(journal.entries()).toEqual([`${key} confidential`]);
    const page = JSON.stringify(await alice.flows.get(flow));
    expect([page.includes("confidential"), page.includes(key)]).toEqual([true, false]);
    const { db } = server.core;
    const stored = [
      await db.flowExecution.findMany({ include: { steps: true } }),
      await db.approval.findMany(),
      await db.auditRecord.findMany({ where: { session: flow.id }, select: { details: true } }),
    ];
    expect(JSON.stringify(stored)).not.toContain("confidential");
  });

  test("a pipeline's step is its own session's, and answers the same when asked twice", async () => {
    const session = async () =>
      apiClient(server.url, (await server.admin.tokens.create({ user: "alice", kind: "gateway" })).secret)
        .flows;
    const [own, other] = [await session(), await session()];
    const { ref } = await own.ask({ title: "Deploy?" });
    await server.admin.approvals.decide({ ref, verdict: "approve" });
    await expect(other.awaitAnswer({ ref })).rejects.toThrow("no approval step");
    for (const _ of [1, 2])
      expect(await own.awaitAnswer({ ref })).toMatchObject({ state: "approved", decidedBy: "admin" });
    expect((await own.ask({ title: "Deploy?" })).state).toBe("pending");
  });

  test("two jobs that ask the same with one token need an approval each", async () => {
    const { secret } = await server.admin.tokens.create({ user: "alice", kind: "gateway" });
    const { flows: job } = apiClient(server.url, secret);
    const [first, second] = [await job.ask({ title: "Deploy?" }), await job.ask({ title: "Deploy?" })];
    await server.admin.approvals.decide({ ref: first.ref, verdict: "approve" });
    expect((await job.awaitAnswer(first)).state).toBe("approved");
    expect((await server.admin.approvals.get(second)).stage).toBe("pending");
  });
});

test("under onMachine a step's title keeps its references, and only the approver's view has the values", async () => {
  const server = await startTestServer({ settings: { privacy: { arguments: "onMachine" } } });
  onTestFinished(() => server.close());
  const steps = [{ approval: { title: "Pay ${inputs.who}?" } }];
  await server.admin.documents.apply({ text: document("Flow", "pay", { inputs: { who: {} }, steps }) });
  const flow = await server.admin.flows.start({ name: "pay", inputs: { who: "confidential" } });
  await expect.poll(async () => (await server.admin.flows.get(flow)).state).toBe("waiting");

  const { db } = server.core;
  const request = await db.approval.findFirstOrThrow();
  const records = await db.auditRecord.findMany({ select: { details: true } });
  expect(JSON.stringify([request, records])).not.toContain("confidential");
  expect(JSON.stringify(await server.admin.approvals.call({ ref: request.id }))).toContain("confidential");
});
