import { describe, expect, test, vi } from "vitest";
import { gatedTool, refIn } from "@/e2e/support/approvals";
import { document } from "@/e2e/support/documents";
import { postMcp, textOf } from "@/e2e/support/mcp";
import { readStanding } from "@/lib/sessions/standing";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { forgetFinished } from "./ending";
import { withWorkspace } from "./testing/workspace";

describe.each(TEST_DIALECTS)("a call at the gateway, on %s", (dialect) => {
  const w = withWorkspace(dialect, ["merge", "shifting"]);
  const where = () => `the self-service page (${w.page}), the console, or an enrolled phone`;
  const kindsOf = async (ref: string) =>
    (await w.server.core.db.auditRecord.findMany({ where: { ref }, orderBy: { seq: "asc" } })).map(
      ({ kind }) => kind,
    );
  /** The count of seconds depends on the machine's speed. */
  const withoutSeconds = (answer: string) => answer.replace(/, (2\d\d|300)s left/, ", Ns left");

  test("stays open until a person approves, runs once, and asks again the next time", async () => {
    const agent = await w.newAgent();
    const answer = agent.send("held", { id: "once" });
    const ref = await agent.held();
    expect(w.runs("once")).toBe(0);
    await w.approve(ref);
    expect(await answer).toBe("held");
    expect(await kindsOf(ref)).toEqual([
      "approval.requested",
      "approval.approved",
      "approval.used",
      "decision",
    ]);

    const second = agent.call("counting__held", { id: "once" });
    const again = await agent.held();
    expect(again).not.toBe(ref);
    await w.deny(again);
    expect(await second).toMatchObject({ isError: true });
    expect(textOf(await second)).toBe(`Straza: approval denied by bob (ref ${again})`);
    expect(w.runs("once")).toBe(1);
  });

  test("reads the decider's reason", async () => {
    const agent = await w.newAgent();
    const answer = agent.send("held");
    const ref = await agent.held();
    await w.deny(ref, "Not on a Friday");
    expect(await answer).toBe(`Straza: approval denied by bob (ref ${ref}). Reason: Not on a Friday`);
  });

  test("expires with its window, and can then not be approved", async () => {
    const answer = await (await w.newAgent()).send("fleeting");
    const ref = refIn(answer);
    expect(answer).toBe(`Straza: approval request expired after 1s with no decision (ref ${ref})`);
    await expect(w.approve(ref)).rejects.toThrow("already expired");
    await expect.poll(() => kindsOf(ref)).toContain("approval.expired");
  });

  test("is answered as pending when its hold ends, and its retry joins the request and then runs", async () => {
    const agent = await w.newAgent();
    const answer = await agent.send("brief", { id: "retry" });
    const ref = refIn(answer);
    expect(withoutSeconds(answer)).toBe(
      `Straza: approval pending (ref ${ref}), Ns left in the decision window; a person decides on ${where()}. Wait for the decision with the straza__approval_await tool, then retry the call. An approval within the window lets the retry proceed.`,
    );
    expect(refIn(await agent.send("brief", { id: "retry" }))).toBe(ref);
    await w.approve(ref);
    const otherSession = await w.connect(agent.user);
    expect(await otherSession.send("brief", { id: "retry" })).toContain("approval pending");
    expect(await agent.send("brief", { id: "retry" })).toBe("brief");
    expect(w.runs("retry")).toBe(1);
  });

  test("is not told of the await tool where policy or the endpoint lacks it", async () => {
    const unallowed = await (await w.newAgent({ roles: ["dev"] })).send("brief");
    const ownEndpoint = textOf(await (await w.newAgent({}, "/mcp/counting")).call("brief"));
    for (const answer of [unallowed, ownEndpoint]) {
      expect(withoutSeconds(answer)).toBe(
        `Straza: approval pending (ref ${refIn(answer)}), Ns left in the decision window; a person decides on ${where()}. Retry this exact call after approval. An approval within the window lets the retry proceed.`,
      );
    }
  });

  test("names the requester's own devices when they must confirm", async () => {
    expect(await (await w.newAgent()).send("confirmed")).toContain(
      `a person decides on their enrolled phone, or the self-service page under This browser (${w.page}). `,
    );
  });

  test("that waited beside the one that ran is told that the approval is spent", async () => {
    const agent = await w.newAgent();
    const waiting = vi.spyOn(w.server.approvals.waiters, "wait");
    const answers = Promise.all([1, 2, 3].map(() => agent.send("held", { id: "spent" })));
    await expect.poll(() => waiting.mock.calls.length).toBe(3);
    waiting.mockRestore();
    const ref = await agent.held();
    await w.approve(ref);
    const spent = `Straza: approval ${ref} allows one run of this call, and that run already happened or its time ran out, so this call did not run. Send the call again to ask for a new approval.`;
    expect((await answers).sort()).toEqual([spent, spent, "held"]);
    expect(w.runs("spent")).toBe(1);
  });

  test("cannot use an approval whose time has run out", async () => {
    const agent = await w.newAgent();
    const ref = refIn(await agent.send("brief", { id: "late" }));
    await w.approve(ref);
    await w.age(ref, 61);
    expect(refIn(await agent.send("brief", { id: "late" }))).not.toBe(ref);
    expect(await w.bob.approvals.get({ ref })).toMatchObject({ stage: "expired", decidedBy: "bob" });
    expect(w.runs("late")).toBe(0);
  });

  test("matches by meaning: the order of keys does not count, and every digit does", async () => {
    const [agent, other] = [await w.newAgent(), await w.newAgent()];
    const send = async (args: string, { token } = agent) => {
      const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"counting__ticketed","arguments":${args}}}`;
      return textOf((await postMcp(`${w.server.url}/mcp`, token, body)).answer.result);
    };
    const approved = '{"id":"exact","to":{"a":1,"b":9007199254740993}}';
    const ref = refIn(await send(approved));
    const { call } = (await w.bob.approvals.call({ ref })) as { call: { parts: object[] } };
    expect(call.parts[1]).toMatchObject({ name: "to", text: '{\n  "a": 1,\n  "b": 9007199254740993\n}' });
    await w.approve(ref);

    expect(await send(approved.replace("993", "992"))).toContain("is pending");
    expect(await send(approved.replace('"a":1', '"a":"1"'))).toContain("is pending");
    expect(await send(approved, other)).toContain("is pending");
    expect(w.runs("exact")).toBe(0);
    expect(await send('{ "to": {"b":9007199254740993, "a":1}, "id": "exact" }')).toBe("ticketed");
  });

  test.each([
    ["its user is disabled", { disabled: true }, /session may no longer act\. The user "dev\d+" is disabled/],
    ["its user loses the role that reaches the tool", { revoke: ["dev"] }, /no role of yours has access/],
  ])("does not run if %s while it waits", async (id, change, refusal) => {
    const agent = await w.newAgent();
    const answer = agent.send("held", { id });
    const ref = await agent.held();
    await w.server.admin.users.change({ name: agent.user, ...change });
    await w.approve(ref);
    expect(await answer).toMatch(refusal);
    expect(w.runs(id)).toBe(0);
    expect(await kindsOf(ref)).not.toContain("approval.used");
  });

  test("does not run if policy comes to deny it, and asks anew if policy comes to want other approvers", async () => {
    const agent = await w.newAgent();
    const publish = (rule: object) => w.apply(document("PolicySet", "shifting", { rules: [rule] }));
    await publish(gatedTool("shifting", { roles: ["release-approvers"] }));
    const answer = agent.send("shifting", { id: "shifting" });
    const first = await agent.held();
    await publish(gatedTool("shifting", { approvers: ["role:admin"] }));
    await w.approve(first);

    const second = await agent.held();
    await publish({ id: "frozen", apps: ["counting"], toolNames: { deny: ["shifting"] }, reason: "Frozen" });
    await w.server.admin.approvals.decide({ ref: second, verdict: "approve" });
    expect(await answer).toBe("Frozen");
    expect(w.runs("shifting")).toBe(0);
  });

  test("whose caller has gone away uses no approval and runs nothing", async () => {
    const agent = await w.newAgent();
    const gone = new AbortController();
    const answer = agent.call("counting__held", { id: "gone" }, { signal: gone.signal }).catch(() => {});
    const ref = await agent.held();
    gone.abort();
    await answer;
    await expect.poll(() => kindsOf(ref)).toContain("decision");
    await w.approve(ref);
    expect(await w.bob.approvals.get({ ref })).toMatchObject({ stage: "approved" });
    expect(w.runs("gone")).toBe(0);
    expect(await agent.send("held", { id: "gone" })).toBe("held");
  });

  test("wakes even when the notice of its decision is lost", async () => {
    const agent = await w.newAgent();
    const waiting = vi.spyOn(w.server.approvals.waiters, "wait");
    const answer = agent.send("held");
    const ref = await agent.held();
    await expect.poll(() => waiting.mock.calls.length).toBe(1);
    waiting.mockRestore();
    await w.server.core.db.approval.update({
      where: { id: ref },
      data: { state: "denied", decidedBy: "bob" },
    });
    expect(await answer).toContain("denied by bob");
  });

  test("is told when its request is withdrawn", async () => {
    const agent = await w.newAgent();
    const answer = agent.send("held");
    const ref = await agent.held();
    await expect(w.bob.approvals.withdraw({ ref })).rejects.toMatchObject({ code: "FORBIDDEN" });
    await w.server.admin.approvals.withdraw({ ref });
    expect(await answer).toContain(`approval request ${ref} was withdrawn`);
  });

  test("under Cedar's @approval asks the editors, and serves any session until the window ends", async () => {
    const cedar = `@approval @approval_wait("0s") permit (principal, action, resource == Tool::"counting__merge");`;
    await w.apply(document("PolicySet", "merges", { cedar }));
    const agent = await w.newAgent();
    const ref = refIn(await agent.send("merge"));
    await expect(w.approve(ref)).rejects.toMatchObject({ code: "NOT_FOUND" });
    const decided = await w.server.admin.approvals.decide({ ref, verdict: "approve" });
    expect(decided.grant_expires_at).toBe(decided.expires_at);
    await w.age(ref, 23 * 3600);
    expect(await (await w.connect(agent.user)).send("merge")).toBe("merge");
  });

  test("from a hook hears the same answer when it is sent again at once, and only then", async () => {
    const { session } = await w.newAgent();
    const agent = await readStanding(w.server.core.db, session);
    const event = { kind: "tool.pre", tool: "shell.exec", command: "deploy shop", cwd: "/srv" } as const;
    const signal = new AbortController().signal;
    const send = (id: string) =>
      w.server.approvals.gate({ id, agent, event, input: {}, via: "hook", listsAwaitTool: true, signal });
    const { ref } = await send("first");
    await w.approve(ref!);
    expect(await send("second")).toEqual({ effect: "allow", ref });
    expect(await send("second")).toEqual({ effect: "allow", ref });
    expect(await send("third")).toMatchObject({ effect: "hold" });
    await w.age(ref!, 11);
    expect(await send("second")).toMatchObject({ effect: "hold" });
  });

  test("is denied when nobody can be asked", async () => {
    expect(await (await w.newAgent()).send("orphaned")).toBe(
      "Straza: approval cannot be routed: nobody may decide for rule gates/orphaned. Denied (fail-closed)",
    );
  });

  test("is denied when the database is out of reach", async () => {
    const agent = await w.newAgent();
    const failing = vi.spyOn(w.server.core.store, "now").mockRejectedValue(new Error("connection refused"));
    const answer = await agent.send("held", { id: "outage" }).finally(() => failing.mockRestore());
    expect(answer).toBe(
      "Straza: this call needs an approval, and the Straza server could not reach its database to check for one, so the call did not run. Denied (fail-closed). Retry the call in a moment, and if this keeps happening ask your Straza administrator to check the server's database connection.",
    );
    expect(w.runs("outage")).toBe(0);
  });

  test("is refused, with no request opened, when 16 of its session wait already", async () => {
    const agent = await w.newAgent();
    const waiting = Array.from({ length: 16 }, (_, id) => agent.send("held", { id }));
    await expect.poll(agent.pending).toHaveLength(16);
    expect(await agent.send("held", { id: 17 })).toContain("the limit of 16 calls waiting");
    const pending = await agent.pending();
    expect(pending).toHaveLength(16);
    await Promise.all([...pending.map(({ ref }) => w.deny(ref)), ...waiting]);
    expect(await agent.send("brief")).toContain("approval pending");
  });

  test("opens no more than 100 requests for one user, however many race", async () => {
    const agent = await w.newAgent();
    const answers = await Promise.all(Array.from({ length: 110 }, (_, id) => agent.send("ticketed", { id })));
    expect(answers.filter((answer) => answer.includes("the limit of 100 pending"))).toHaveLength(10);
    expect(await agent.pending()).toHaveLength(100);
  });

  test("keeps its arguments until the request ends, the request for a week, and the decision in the audit", async () => {
    const { core } = w.server;
    const ref = refIn(
      await (await w.newAgent()).send("brief", { note: "plain words", password: "opensesame" }),
    );
    expect(await w.bob.approvals.get({ ref })).toMatchObject({
      summary: "note: plain words, password: [masked]",
    });
    const stored = await core.db.approval.findUnique({ where: { id: ref }, include: { call: true } });
    expect(JSON.stringify(stored)).not.toContain("plain words");

    await w.deny(ref);
    expect(await core.db.approval.findUnique({ where: { id: ref }, include: { call: true } })).toMatchObject({
      summary: null,
      call: null,
    });
    await w.age(ref, 6 * 86_400);
    await forgetFinished(core);
    expect(await w.bob.approvals.call({ ref })).toEqual({ state: "ended" });
    await w.age(ref, 2 * 86_400);
    await forgetFinished(core);
    await expect(w.bob.approvals.get({ ref })).rejects.toMatchObject({ code: "NOT_FOUND" });
    expect(await kindsOf(ref)).toContain("approval.denied");
  });
});
