import { describe, expect, test, vi } from "vitest";
import { refIn } from "@/e2e/support/approvals";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { withWorkspace } from "./testing/workspace";

const INSTANT = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/);
const mcp = (tool_name: string, args?: object) => ({ tool: "mcp.call", app: "counting", tool_name, args });

describe.each(TEST_DIALECTS)("tickets and the approval tools, on %s", (dialect) => {
  const w = withWorkspace(dialect);

  test("a ticket answers at once, and its approval runs the call once from any session of the user", async () => {
    const agent = await w.newAgent();
    const answer = await agent.send("ticketed", { id: "ticket" });
    const ref = refIn(answer);
    expect(answer).toBe(
      `Straza: approval ticket ${ref} is pending. A person decides within 24 hours, on the self-service page (${w.page}), the console, or an enrolled phone. Wait for the decision with the straza__approval_await tool (ref ${ref}), or retry this exact call after approval; it fails if denied or expired.`,
    );
    await w.approve(ref);
    const later = await w.connect(agent.user);
    expect(await later.send("ticketed", { id: "ticket" })).toBe("ticketed");
    expect(refIn(await later.send("ticketed", { id: "ticket" }))).not.toBe(ref);
    expect(Object.entries(JSON.parse(await agent.builtIn("status", { ref })))).toEqual([
      ["class", "ticket"],
      ["consumed_at", INSTANT],
      ["consumed_by", later.session],
      ["decided_by", "bob"],
      ["expires_at", INSTANT],
      ["grant_expires_at", INSTANT],
      ["ref", ref],
      ["state", "approved"],
    ]);
  });

  test("a denied ticket bans its call until its window closes", async () => {
    const agent = await w.newAgent();
    const ref = refIn(await agent.send("ticketed"));
    const { expires_at } = await w.deny(ref);
    const denied = `Straza: ticket ${ref} was denied by bob; this call stays denied until ${expires_at}`;
    expect(await agent.send("ticketed")).toBe(denied);
    expect(await agent.builtIn("request", { action: mcp("ticketed", {}) })).toBe(denied);
    await w.age(ref, 86_400);
    expect(refIn(await agent.send("ticketed"))).not.toBe(ref);
  });

  test("a ticket that expired undecided gives way to a new one", async () => {
    const agent = await w.newAgent();
    const ref = refIn(await agent.send("ticketed"));
    await w.age(ref, 86_400);
    expect(JSON.parse(await agent.builtIn("status", { ref })).state).toBe("expired");
    expect(refIn(await agent.send("ticketed"))).not.toBe(ref);
  });

  test("approval_request opens the ticket that the real call then uses, with the agent's reason", async () => {
    const agent = await w.newAgent();
    const request = { action: mcp("ticketed", { id: "ahead", n: 1 }), reason: "For the release" };
    const opened = JSON.parse(await agent.builtIn("request", request));
    const { ref } = opened;
    expect(opened).toEqual({ expires_at: INSTANT, ref, state: "pending" });
    expect(JSON.parse(await agent.builtIn("request", request))).toEqual(opened);
    expect(await w.bob.approvals.call({ ref })).toMatchObject({ call: { agentReason: "For the release" } });
    await w.approve(ref);
    expect(await agent.send("ticketed", { n: 1, id: "ahead" })).toBe("ticketed");
  });

  test("a ticket bound to the tool needs no arguments, covers any, and says so", async () => {
    const agent = await w.newAgent({ roles: ["dev", "awaiter"] });
    const { ref } = JSON.parse(await agent.builtIn("request", { action: mcp("loose") }));
    expect(await agent.send("loose", { id: 1 })).toContain(
      `${ref} is pending. A person decides within 7 days,`,
    );
    expect((await w.bob.approvals.get({ ref })).caveats).toEqual(["anyArguments"]);
    await w.approve(ref);
    expect(await agent.send("loose", { id: 2 })).toBe("loose");
  });

  const concrete =
    "Straza: a concrete call is required. approval_request needs action.tool plus an app+tool_name, a command, or argv (free-text requests are rejected)";
  test.each([
    [
      mcp("echo", {}),
      "Straza: no approval needed. The described call is already allowed by policy; just make the call",
    ],
    [
      mcp("held", {}),
      "Straza: that action is gated by an interactive approval (a hold), not a ticket. A hold is decided in-line while the real call blocks. Make the real call and a person is prompted; approval_request opens day-scale tickets only",
    ],
    [
      { tool: "shell.exec", argv: ["wipe", "all"] },
      "Straza: denied by policy. The described call would be denied (Never wipe); an approval ticket cannot override a deny",
    ],
    ["please let me deploy", concrete],
    [{ tool: "mcp.call", app: "counting" }, concrete],
    [{ tool: "shell.exec", command: " " }, concrete],
    [
      mcp("ticketed"),
      "Straza: this rule's approval covers the exact call. approval_request needs action.args (the exact tool arguments the later real call will use); without them the approved ticket could never be consumed",
    ],
  ])("approval_request refuses %j", async (action, refusal) => {
    const agent = await w.newAgent();
    expect(await agent.call("straza__approval_request", { action })).toMatchObject({
      isError: true,
      content: [{ text: refusal }],
    });
    expect(await agent.pending()).toEqual([]);
  });

  test("another user's reference is no approval at all, in any of the three tools", async () => {
    const ref = refIn(await (await w.newAgent()).send("ticketed"));
    const stranger = await w.newAgent();
    for (const tool of ["request", "status", "await"]) {
      expect(await stranger.builtIn(tool, { ref })).toBe(`Straza: no such approval ${ref}`);
    }
    expect(await stranger.builtIn("status", { ref: "a\0b" })).toBe("Straza: no such approval a\0b");
  });

  test("approval_await times out without closing the request, and wakes on a decision", async () => {
    const agent = await w.newAgent();
    const ref = refIn(await agent.send("brief"));
    const timedOut = JSON.parse(await agent.builtIn("await", { ref, max_wait_seconds: 1 }));
    expect(timedOut).toEqual({ class: "hold", expires_at: INSTANT, ref, state: "pending", timed_out: true });

    const waiting = vi.spyOn(w.server.approvals.waiters, "wait");
    const awaited = agent.builtIn("await", { ref, max_wait_seconds: 60 });
    await expect.poll(() => waiting.mock.calls.length).toBe(1);
    waiting.mockRestore();
    await w.deny(ref, "No");
    expect(JSON.parse(await awaited)).toMatchObject({
      state: "denied",
      decided_by: "bob",
      reason: "No",
      timed_out: false,
    });
    expect(await agent.builtIn("await", { ref, max_wait_seconds: "soon" })).toContain(
      "max_wait_seconds is not valid",
    );
  });

  test("the tools do not exist for a session that no rule gives them to", async () => {
    const agent = await w.newAgent({ roles: ["dev"] });
    await expect(agent.builtIn("status", { ref: "x" })).rejects.toThrow(
      'unknown tool "straza__approval_status"',
    );
  });
});
