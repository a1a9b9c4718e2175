import { describe, expect, test } from "vitest";
import { gatedTool, refIn } from "@/e2e/support/approvals";
import { document } from "@/e2e/support/documents";
import { apiClient } from "@/lib/cli/api-client";
import { giveDevice } from "@/lib/devices/testing/keys";
import { startLogin } from "@/lib/identity/logins";
import { TEST_DIALECTS } from "@/lib/store/testing/databases";
import { openRefs } from "./requests";
import { withWorkspace } from "./testing/workspace";

const FORBIDDEN = { code: "FORBIDDEN" };
const NOT_FOUND = { code: "NOT_FOUND" };

describe.each(TEST_DIALECTS)("deciding, on %s", (dialect) => {
  const w = withWorkspace(dialect, ["custom"]);
  const loginOf = async (user: string) =>
    apiClient(w.server.url, (await startLogin(w.server.core, { kind: "login", user })).secret);
  const approveAs = async (user: string, ref: string) =>
    (await loginOf(user)).approvals.decide({ ref, verdict: "approve" });
  const stageOf = async (ref: string) => (await w.server.admin.approvals.get({ ref })).stage;

  /** The answer to a call of a new user, under one rule for each of these `approve` blocks. */
  async function askUnder(blocks: object[], user?: object) {
    const rules = blocks.map((block, at) =>
      gatedTool("custom", { waitSeconds: 0, ...block }, { id: `r${at}` }),
    );
    await w.apply(document("PolicySet", "custom", { rules }));
    const agent = await w.newAgent(user);
    return { agent, answer: await agent.send("custom") };
  }

  test("no token decides, not even an approver's own", async () => {
    const ref = refIn(await (await w.newAgent()).send("brief"));
    await w.server.admin.users.create({
      name: "bot",
      type: "agent",
      sponsor: "bob",
      roles: ["release-approvers"],
    });
    for (const user of ["bob", "bot"]) {
      for (const kind of ["gateway", "agent", "enroll", "api"] as const) {
        const api = apiClient(w.server.url, (await w.server.admin.tokens.create({ user, kind })).secret);
        for (const verdict of ["approve", "deny"] as const) {
          const code = kind === "api" ? "FORBIDDEN" : "UNAUTHORIZED";
          await expect(api.approvals.decide({ ref, verdict })).rejects.toMatchObject({ code });
        }
      }
    }
    await expect(approveAs("bot", ref)).rejects.toMatchObject(FORBIDDEN);
    expect(await stageOf(ref)).toBe("pending");
  });

  test("a stranger can neither list, read nor decide a request", async () => {
    const ref = refIn(await (await w.newAgent()).send("brief"));
    const { approvals } = await w.server.addUser({ name: "sam", roles: ["dev"] });
    expect((await approvals.list()).items).toEqual([]);
    expect((await approvals.list({ search: ref })).items).toEqual([]);
    for (const operation of [approvals.get, approvals.call, approvals.withdraw]) {
      await expect(operation({ ref })).rejects.toMatchObject(NOT_FOUND);
    }
    await expect(approvals.decide({ ref, verdict: "deny" })).rejects.toMatchObject(NOT_FOUND);
  });

  test("a viewer sees a request without its arguments, and a console role alone decides nothing", async () => {
    const ref = refIn(await (await w.newAgent()).send("brief", { note: "private" }));
    const { approvals } = await w.server.addUser({ name: "vera", consoleRole: "viewer" });
    expect(await approvals.get({ ref })).toMatchObject({ summary: "", you: { may: false } });
    expect(await approvals.call({ ref })).toEqual({ state: "hidden" });
    expect((await approvals.list({ search: "private" })).items).toEqual([]);
    expect((await w.bob.approvals.list({ search: "PRIVATE" })).items).toMatchObject([
      { ref, waitsForYou: true },
    ]);
    for (const user of ["vera", "admin"]) await expect(approveAs(user, ref)).rejects.toMatchObject(FORBIDDEN);
  });

  test("selectors name editors and admins only", async () => {
    await w.server.addUser({ name: "ed", consoleRole: "editor", roles: ["dev", "no-such-role"] });
    await w.server.addUser({ name: "val", consoleRole: "viewer", roles: ["dev"] });
    const named = {
      "role:admin": ["admin"],
      "role:editor": ["admin", "ed"],
      "role:viewer": ["admin", "ed"],
      "user:Ed": ["ed"],
      "group:dev": ["ed"],
    };
    for (const [selector, people] of Object.entries(named)) {
      const ref = refIn((await askUnder([{ approvers: [selector] }])).answer);
      for (const user of ["admin", "ed", "val"]) {
        const { items } = await (await loginOf(user)).approvals.list({ scope: "waiting", search: ref });
        expect(items.length, `${selector} and ${user}`).toBe(Number(people.includes(user)));
      }
    }
    for (const selector of ["user:val", "group:no-such-role"]) {
      expect((await askUnder([{ approvers: [selector] }])).answer).toContain("approval cannot be routed");
    }
  });

  test("a rule that names nobody asks whoever is the sponsor at the time of deciding", async () => {
    const agent = await w.newAgent({ type: "agent", sponsor: "bob" });
    const ref = refIn(await agent.send("sponsored"));
    await expect(approveAs("carol", ref)).rejects.toMatchObject(NOT_FOUND);
    await w.server.admin.users.change({ name: agent.user, sponsor: "carol" });
    await expect(w.approve(ref)).rejects.toMatchObject(NOT_FOUND);
    expect((await w.bob.approvals.list({ user: agent.user })).items).toEqual([]);
    expect((await w.carol.approvals.list({ user: agent.user })).items).toMatchObject([{ ref }]);
    expect(await approveAs("carol", ref)).toMatchObject({ state: "approved" });
  });

  test("the sponsor of a fleet of thousands still has an inbox", async () => {
    const { approvals } = await w.server.addUser({ name: "shepherd" });
    const fleet = Array.from({ length: 3000 }, (_, n) => ({
      name: `sheep${n}`,
      type: "agent",
      agencyMode: "autonomous",
      sponsor: "shepherd",
    }));
    await w.server.core.db.user.createMany({ data: fleet });
    const ref = refIn(await (await w.newAgent({ type: "agent", sponsor: "shepherd" })).send("sponsored"));
    expect((await approvals.list({ scope: "waiting" })).items).toMatchObject([{ ref }]);
    expect(await openRefs(w.server.core.db, [...fleet.map(({ name }) => name), ref])).toEqual([ref]);
  });

  test("a call that only a person could confirm is unroutable for anyone else", async () => {
    expect(await (await w.newAgent({ type: "service" })).send("sponsored")).toMatch(
      /cannot be routed: rule gates\/sponsored names no approver, and dev\d+ has no sponsor/,
    );
    expect(await (await w.newAgent({ type: "agent", sponsor: "bob" })).send("confirmed")).toMatch(
      /cannot be routed: rule gates\/confirmed needs the requester's confirmation, and dev\d+ is not a person/,
    );
  });

  test("an approver's role counts as it is when they decide", async () => {
    const ref = refIn(await (await w.newAgent()).send("brief"));
    await w.server.addUser({ name: "late", roles: ["release-approvers"] });
    await w.server.admin.users.change({ name: "late", revoke: ["release-approvers"] });
    await expect(approveAs("late", ref)).rejects.toMatchObject(NOT_FOUND);
    await w.server.admin.users.change({ name: "late", grant: ["release-approvers"] });
    expect(await approveAs("late", ref)).toMatchObject({ state: "approved", decided_by: "late" });
    await w.server.admin.users.change({ name: "late", revoke: ["release-approvers"] });
  });

  test("an own decision needs a signature over that request and verdict, which serves once", async () => {
    const agent = await w.newAgent();
    const { approvals } = await loginOf(agent.user);
    const sign = await giveDevice(w.server.core, agent.user);
    const claim = async (id: number) => {
      const ref = refIn(await agent.send("confirmed", { id }));
      return { ref, digest: (await approvals.get({ ref })).digest, verdict: "approve" as const };
    };
    const [first, second] = [await claim(1), await claim(2)];
    await expect(approvals.decide(first)).rejects.toThrow("must be signed");
    await expect(approvals.decide({ ...first, verdict: "deny" })).rejects.toThrow("must be signed");
    await expect(approveAs("admin", first.ref)).rejects.toMatchObject(FORBIDDEN);
    for (const other of [{ verdict: "deny" as const }, { digest: second.digest }, { ref: second.ref }]) {
      const signature = await sign({ ...first, ...other });
      await expect(approvals.decide({ ...first, signature })).rejects.toMatchObject(FORBIDDEN);
    }

    const signature = await sign(first);
    await approvals.decide({ ...first, signature });
    expect(await agent.send("confirmed", { id: 1 })).toBe("confirmed");
    const again = await claim(1);
    await expect(approvals.decide({ ...again, signature })).rejects.toMatchObject(FORBIDDEN);
    expect((await approvals.get(again)).earlier).toMatchObject([{ ref: first.ref, stage: "used" }]);
    const record = await w.server.core.db.auditRecord.findFirstOrThrow({
      where: { ref: first.ref, kind: "approval.approved" },
    });
    expect(JSON.parse(record.details!).proof.statement).toContain(first.digest);
  });

  test("a requester in the pool counts only with self-approval, and never when autonomous", async () => {
    const own = { roles: ["dev", "own"] };
    expect((await askUnder([{ roles: ["own"] }], own)).answer).toContain(
      "made the request, and self-approval is off",
    );
    const barred = await askUnder([{ roles: ["own"] }], own);
    await expect(approveAs(barred.agent.user, refIn(barred.answer))).rejects.toThrow("wants someone else");

    const allowed = await askUnder([{ roles: ["own"], selfApproval: true }], own);
    await expect(approveAs(allowed.agent.user, refIn(allowed.answer))).rejects.toThrow("must be signed");
    const autonomous = await askUnder([{ roles: ["own"], selfApproval: true }], {
      ...own,
      agencyMode: "autonomous",
    });
    await expect(approveAs(autonomous.agent.user, refIn(autonomous.answer))).rejects.toThrow(
      "wants someone else",
    );
  });

  test("requirePasskey takes no other signature", async () => {
    const ref = refIn((await askUnder([{ roles: ["release-approvers"], requirePasskey: true }])).answer);
    const claim = { ref, digest: (await w.bob.approvals.get({ ref })).digest, verdict: "approve" as const };
    const decideWith = async (kind: "browser" | "passkey") =>
      w.bob.approvals.decide({
        ...claim,
        signature: await (await giveDevice(w.server.core, "bob", kind))(claim),
      });
    await expect(w.approve(ref)).rejects.toThrow("passkey");
    await expect(decideWith("browser")).rejects.toThrow("passkey");
    expect(await decideWith("passkey")).toMatchObject({ state: "approved" });
  });

  test("a quorum needs distinct people, and one denial ends it", async () => {
    const ref = refIn((await askUnder([{ roles: ["release-approvers"], quorum: 2 }])).answer);
    expect(await w.approve(ref)).toMatchObject({ state: "pending", approvals_needed: 1 });
    await expect(w.approve(ref)).rejects.toThrow("approved this request already");
    expect(await w.carol.approvals.decide({ ref, verdict: "deny" })).toMatchObject({
      state: "denied",
      decided_by: "carol",
    });
    expect((await askUnder([{ roles: ["release-approvers"], quorum: 3 }])).answer).toContain(
      "needs 3 people, and only 2 may decide",
    );
  });

  test("simultaneous votes all count, and each person's once", async () => {
    const people = await Promise.all(
      [1, 2, 3, 4, 5].map((n) => w.server.addUser({ name: `juror${n}`, roles: ["jury"] })),
    );
    const { agent, answer } = await askUnder([{ roles: ["jury"], quorum: 5 }]);
    const ref = refIn(answer);
    const votes = await Promise.allSettled(
      [...people, ...people].map(({ approvals }) => approvals.decide({ ref, verdict: "approve" })),
    );
    expect(votes.filter(({ status }) => status === "fulfilled")).toHaveLength(5);
    expect(await agent.send("custom")).toBe("custom");
  });

  test("one request satisfies every rule that fired, and a person counts for each pool that holds them", async () => {
    const blocks = [{ roles: ["release-approvers"] }, { approvers: ["role:admin"] }];
    const ref = refIn((await askUnder(blocks)).answer);
    await w.approve(ref);
    expect(await approveAs("carol", ref)).toMatchObject({ state: "pending" });
    expect(await approveAs("admin", ref)).toMatchObject({
      state: "approved",
      decided_by: "bob, carol, admin",
    });

    await w.server.addUser({ name: "both", consoleRole: "admin", roles: ["release-approvers"] });
    expect(await approveAs("both", refIn((await askUnder(blocks)).answer))).toMatchObject({
      state: "approved",
    });
  });

  test("a reason past 500 characters, or with a control character, is refused and decides nothing", async () => {
    const ref = refIn(await (await w.newAgent()).send("brief"));
    await expect(w.deny(ref, "x".repeat(501))).rejects.toThrow("at most 500 characters");
    await expect(w.deny(ref, "a\0b")).rejects.toThrow("no control characters");
    expect(await stageOf(ref)).toBe("pending");
  });

  test("the inbox pages through each state", async () => {
    const agent = await w.newAgent();
    const refs = [];
    for (const id of [0, 1, 2, 3, 4, 5]) refs.push(refIn(await agent.send("brief", { id })));
    await Promise.all([w.approve(refs[0]), w.approve(refs[1]), w.deny(refs[2]), w.age(refs[3], 300)]);
    await agent.send("brief", { id: 1 });
    const list = (filter: object) => w.bob.approvals.list({ user: agent.user, ...filter });
    for (const [at, stage] of ["approved", "used", "denied", "expired"].entries()) {
      expect((await list({ stage })).items).toMatchObject([{ ref: refs[at], stage }]);
    }
    const first = await list({ stage: "pending", limit: 1 });
    expect(first.items).toMatchObject([{ ref: refs[5] }]);
    expect(await list({ stage: "pending", cursor: first.nextCursor })).toMatchObject({
      items: [{ ref: refs[4] }],
      nextCursor: null,
    });
  });
});
